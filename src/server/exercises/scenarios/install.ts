import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_HOST } from '../../../contract/hosts/hosting.ts';
import type { addScenarioFile as endpoint } from '../../../contract/library/range-files/endpoints.ts';
import { folderOnDisk, sentFolder } from '../../library/range-files/folder.ts';
import { stockBlueprintOf } from '../../library/range-files/read.ts';
import { isReference } from '../../library/range-files/resolve.ts';
import { buildPlan } from '../../library/range-files/routes.ts';
import {
  dropUnusedPublicTemplates,
  insertPublicTemplate,
  insertTemplateOf,
} from '../../library/templates/public-templates.ts';
import { anyOf } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { newId } from '../../platform/ids.ts';
import { savePicture } from '../../platform/transfers/downloads.ts';
import { storeReadmes } from '../../ranges/documents/readmes.ts';
import { OCI_IMAGE } from '../../ranges/images/reference.ts';
import { announceLibrary } from '../../ranges/saved-disks/request.ts';
import { writeExercise } from '../model/exercise.ts';
import { assertPlaybooksKnown } from '../model/injects.ts';
import { announceScenario } from '../model/scenarios.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { type FolderScenario, readScenarioFolder } from './folder.ts';

/** Writes a scenario's files to the store, and gives its columns and contents. */
async function storeContents(services: ExerciseServices, scenario: FolderScenario) {
  const { picture, readmes, handouts, injects } = scenario;
  const files = await Promise.all(
    handouts.map(async ({ data, path, ...file }) => {
      const bytes = Buffer.from(data, 'base64');
      const { id: fileId } = await services.files.save([bytes], bytes.length);
      return { path, document: { ...file, id: newId('doc'), kind: 'file' as const, fileId } };
    }),
  );
  const documents = [...(await storeReadmes(services, readmes)), ...files.map(({ document }) => document)];
  const flags = scenario.flags.map(({ paths, ...flag }) => ({
    ...flag,
    Files: files.filter(({ path }) => paths.includes(path)).map(({ document }) => ({ ID: document.id })),
  }));
  const pictureColumns = picture ? await savePicture(services, picture) : { imageId: null, imageType: null };
  return { columns: { ...scenario.settings, ...pictureColumns }, contents: { documents, flags, injects } };
}

function withImageNames({ providers, secrets }: ExerciseServices, { plan }: FolderScenario) {
  const blueprint = stockBlueprintOf(secrets, plan);
  const images = providers.get(DEFAULT_HOST)?.images() ?? [];
  const systems = blueprint.systems.map((system) => ({
    ...system,
    os: images.find(({ Id }) => Id === system.imageId)?.Name ?? system.os,
  }));
  return { ...blueprint, systems };
}

/** A scenario keeps its id from one edition to the next. One that has not changed is left alone. */
async function install(services: ExerciseServices, folder: string, scenario: FolderScenario) {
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
      { ...settings, host: DEFAULT_HOST },
      withImageNames(services, scenario),
    );
    const row = { ...stored.columns, templateId, folderDigest, organisationId: PUBLIC_ORGANISATION, folder };
    await writeExercise(tx, services.secrets, {
      kind: 'scenario',
      row,
      replaces: 'folder',
      contents: stored.contents,
    });
  });
}

/** Makes the ready scenarios those in `root`. A folder that cannot be read keeps its last good edition. */
export async function installScenarios(services: ExerciseServices, root: string) {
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

const PULLED_ONCE =
  'Every team must get the same image, and a tag can move. Add a system from this reference, save it as a custom image, and name that';

export const addScenarioFile: Handler<typeof endpoint> = async (services, { actor, input }) => {
  const folder = await sentFolder(input, 'scenario');
  const scenario = readScenarioFolder(folder);
  const { plan, settings, flags } = scenario;
  const { provider, built, blueprint } = await buildPlan(services, folder, actor, plan, input.Host);
  const pulled = plan.systems.find(
    ({ image }, index) =>
      isReference(image) &&
      blueprint.systems[index]?.os === image &&
      blueprint.systems[index].imageId === OCI_IMAGE.imageId,
  );
  if (pulled) throw folder.yaml.refusal([[[...pulled.at, 'image'], PULLED_ONCE]]);

  await assertPlaybooksKnown(services.db, actor.organisationId, scenario.injects);

  const { Name: name = settings.name } = input;
  const summary = { Name: name, SystemCount: built.length, TaskCount: flags.length };
  if (input.DryRun) return summary;

  const { organisationId, userId: ownerId } = actor;
  const stored = await storeContents(services, scenario);
  const id = await services.db.transaction().execute(async (tx) => {
    for (const { store } of built) await store?.(tx);
    const details = { organisationId, ownerId, host: provider.id, name, description: settings.description };
    const { templateId } = await insertTemplateOf(tx, details, blueprint);
    const row = { ...stored.columns, organisationId, name, templateId };
    return writeExercise(tx, services.secrets, { kind: 'scenario', row, contents: stored.contents });
  });
  announceScenario(services, { id, organisationId });
  announceLibrary(services, { organisationId });
  return { ...summary, ScenarioId: id };
};
