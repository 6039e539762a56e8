import { sql } from 'kysely';
import { HostUnavailableError, type Provider } from '../../../engine/provider.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db } from '../../platform/database/database.ts';
import { job, type Job, schedule } from '../../platform/jobs.ts';
import type { Services } from '../../platform/services.ts';
import { discardSpareCopies } from '../aws/spare-copies.ts';
import { NO_HOST } from '../hosting/names.ts';

const REMOVAL_LIMIT_MS = 10 * 60_000;

/** A pending capture stays, whatever became of its owner: the engine may be writing its disks. */
const dropUnownedCaptures = (db: Db) =>
  sql`
    delete from captures
    where status <> 'pending'
      and not exists (select from snapshots where capture_id = captures.id)
      and not exists (select from template_versions where capture_id = captures.id)
      and not exists (select from custom_images where capture_id = captures.id)
  `.execute(db);

/** Foreign keys decide a race with a launch: either it has its disks, or it never began. */
const discardUnnamedDisks = (db: Db) =>
  sql`
    with unnamed as (
      delete from saved_disks
      where not exists (select from capture_disks where saved_disk_id = saved_disks.id)
        and not exists (select from systems where saved_disk_id = saved_disks.id)
        and not exists (select from systems where source_disk_id = saved_disks.id)
      returning id, host
    )
    insert into discarded_disks
    select id, host from unnamed where host <> ${NO_HOST}
    union select id, disk_copies.host from unnamed join disk_copies on saved_disk_id = id
    on conflict do nothing
  `.execute(db);

async function removeDiscardedDisks(db: Db, provider: Provider) {
  const rows = await db.selectFrom('discardedDisks').select('id').where('host', '=', provider.id).execute();
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return;
  await provider.removeDisks(ids, { signal: AbortSignal.timeout(REMOVAL_LIMIT_MS), log() {} });
  await db
    .deleteFrom('discardedDisks')
    .where('host', '=', provider.id)
    .where('id', '=', anyOf(ids))
    .execute();
}

async function collect({ db, providers }: Services) {
  await dropUnownedCaptures(db);
  await discardUnnamedDisks(db);
  await discardSpareCopies(db);

  // One organisation's account must not hold up the others'. What fails stays on the list.
  const failures: unknown[] = [];
  for (const provider of providers.values())
    await removeDiscardedDisks(db, provider).catch((error: unknown) => failures.push(error));
  const unforeseen = failures.filter((error) => !(error instanceof HostUnavailableError));
  if (unforeseen.length > 0) throw new AggregateError(unforeseen, 'Saved disks could not be removed');
}

const collectDisks = job('collect-disks', collect);

export const collectionJobs: Job[] = [collectDisks, schedule('sweep-disks', '*/5 * * * *', collect)];

/** Call once a change that lets go of saved disks has committed. Should it be lost, the sweep finds them. */
export async function collectSoon({ db, jobs }: Pick<Services, 'db' | 'jobs'>) {
  await jobs.enqueue(db, collectDisks, {});
  jobs.wake(collectDisks);
}
