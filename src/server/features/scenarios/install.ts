// The ready scenarios: folders that every organisation gets as public scenarios.
import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { anyOf } from '../../platform/database/columns.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { folderOnDisk } from '../range-files/folder.ts';
import { stockBlueprintOf } from '../range-files/read.ts';
import { storeContents } from './folder-contents.ts';
import { type FolderScenario, readScenarioFolder } from './folder.ts';
import { dropUnusedPublicTemplates, insertPublicTemplate } from './public-templates.ts';

const HOST = 'local';

function withImageNames({ providers, secrets }: Services, { plan }: FolderScenario) {
  const blueprint = stockBlueprintOf(secrets, plan);
  const images = providers.get(HOST)?.images() ?? [];
  const systems = blueprint.systems.map((system) => ({
    ...system,
    os: images.find(({ Id }) => Id === system.imageId)?.Name ?? system.os,
  }));
  return { ...blueprint, systems };
}

/** A scenario keeps its id from one edition to the next. One that has not changed is left alone. */
async function install(services: Services, folder: string, scenario: FolderScenario) {
  const { db } = services;
  const folderDigest = createHash('sha256').update(JSON.stringify(scenario)).digest('hex');
  const current = db
    .selectFrom('scenarios')
    .select('id')
    .where((row) => row.and({ folder, folderDigest }));
  if (await current.executeTakeFirst()) return;

  const { settings } = scenario;
  const stored = await storeContents(services, scenario);
  await db.transaction().execute(async (tx) => {
    const { templateId } = await insertPublicTemplate(
      tx,
      { ...settings, host: HOST },
      withImageNames(services, scenario),
    );
    const content = { ...stored.columns, templateId, folderDigest };
    const { id } = await tx
      .insertInto('scenarios')
      .values({ ...content, id: newId('scn'), organisationId: PUBLIC_ORGANISATION, folder })
      .onConflict((conflict) => conflict.column('folder').doUpdateSet(content))
      .returning('id')
      .executeTakeFirstOrThrow();
    await stored.put(tx, id);
  });
}

/** Makes the ready scenarios those in `root`. A folder that cannot be read keeps its last good edition. */
export async function installScenarios(services: Services, root: string) {
  const entries = await readdir(root, { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  for (const folder of folders) {
    try {
      await install(services, folder, readScenarioFolder(await folderOnDisk(join(root, folder), 'scenario')));
    } catch (error) {
      services.log.error({ err: error, folder }, 'A ready scenario could not be installed');
    }
  }
  await services.db
    .deleteFrom('scenarios')
    .where('folder', 'is not', null)
    .where((row) => row.not(row('folder', '=', anyOf(folders))))
    .execute();
  await dropUnusedPublicTemplates(services);
}
