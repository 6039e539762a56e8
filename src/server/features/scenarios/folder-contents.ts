import type { Tx } from '../../platform/database/database.ts';
import { savePicture } from '../../platform/files/pictures.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { assertDocumentsFit } from '../captures/storage.ts';
import { createFlagList, saveFlags } from '../flags/lists.ts';
import { saveInjects } from '../injects/lists.ts';
import { storeReadmes } from '../range-files/readmes.ts';
import type { FolderScenario } from './folder.ts';

/** Writes a scenario's files to the store. `put` then makes them and its tasks all that a scenario's row has. */
export async function storeContents(services: Services, scenario: FolderScenario) {
  const { picture, readmes, handouts } = scenario;
  const files = await Promise.all(
    handouts.map(async ({ data, ...file }) => {
      const bytes = Buffer.from(data, 'base64');
      return { ...file, id: newId('doc'), fileId: (await services.files.save([bytes], bytes.length)).id };
    }),
  );
  const putReadmes = await storeReadmes(services, readmes);

  async function put(tx: Tx, id: string) {
    await tx.deleteFrom('documents').where('ownerId', '=', id).execute();
    await putReadmes(tx, id);
    const rows = files.map(({ path: _path, ...file }) => ({ ...file, ownerId: id, kind: 'file' as const }));
    if (rows.length > 0) {
      await tx.insertInto('documents').values(rows).execute();
      await assertDocumentsFit(tx, id);
    }

    const flags = scenario.flags.map(({ paths, ...flag }) => ({
      ...flag,
      Files: files.filter(({ path }) => paths.includes(path)).map((file) => ({ ID: file.id })),
    }));
    await tx.deleteFrom('flagLists').where('id', '=', id).execute();
    await createFlagList(tx, { id, scenarioId: id });
    await saveFlags(tx, services.secrets, id, { flags });
    await saveInjects(tx, services.secrets, id, scenario);
  }

  const pictureColumns = picture ? await savePicture(services, picture) : { imageId: null, imageType: null };
  return { columns: { ...scenario.settings, ...pictureColumns }, put };
}
