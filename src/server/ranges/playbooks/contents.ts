// The files of playbooks, which catalogs, systems, snapshots and templates share.
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { sql } from 'kysely';
import { packagePath } from '../../../os/package-root.ts';
import { packTar } from '../../../os/tar.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import { schedule } from '../services.ts';
import { readPlaybook, type ReadPlaybook } from './read-playbook.ts';

/** Gives the id for a catalog's entry or a `LaunchPlaybook`. What nothing names within a day is collected. */
export async function storeContent(db: Db, { files, entry, variables }: ReadPlaybook) {
  const tar = await packTar(files);
  const id = createHash('sha256').update(`${entry}\0`).update(tar).digest('hex');
  await db
    .insertInto('playbookContents')
    .values({ id, entry, variables: JSON.stringify(variables), archive: await promisify(gzip)(tar) })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ storedAt: sql<Date>`now()` }))
    .execute();
  return id;
}

export const collectPlaybooks = schedule('collect-playbooks', '40 3 * * *', async ({ db, now }) => {
  await sql`
    with named as (
      select content_id as id from playbooks
      union select content_id from playbook_jobs where matters
      union select jsonb_path_query(playbooks, '$[*].contentId') #>> '{}' from systems
      union select jsonb_path_query(contents, '$.systems[*].playbooks[*].contentId') #>> '{}' from snapshots
      union select jsonb_path_query(blueprint, '$.systems[*].playbooks[*].contentId') #>> '{}' from template_versions
    )
    delete from playbook_contents
    where stored_at < ${now()}::timestamptz - interval '1 day' and id not in (select id from named)
  `.execute(db);
});

const FOLDER = packagePath('examples/playbooks');

/** Makes the built-in playbooks those of this release. A file's name is its id. */
export async function installPlaybooks(db: Db) {
  const ids = (await readdir(FOLDER))
    .filter((file) => file.endsWith('.yml'))
    .map((file) => basename(file, '.yml'));
  await db.transaction().execute(async (tx) => {
    await tx
      .deleteFrom('playbooks')
      .where('organisationId', 'is', null)
      .where((row) => row.not(row('id', '=', anyOf(ids))))
      .execute();
    for (const id of ids) {
      const playbook = await readPlaybook(await readFile(join(FOLDER, `${id}.yml`)));
      const { name = id, description } = playbook;
      const values = { name, description, contentId: await storeContent(tx, playbook) };
      await tx
        .insertInto('playbooks')
        .values({ id, ...values })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(values))
        .execute();
    }
  });
}
