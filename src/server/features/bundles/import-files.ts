import type { Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { assertDocumentsFit } from '../captures/storage.ts';
import { putReadme } from '../documents/readmes.ts';
import type { PortableDocuments } from './format.ts';
import type { Bundle } from './read.ts';

/** Call it just before the transaction. Should that fail, nothing names the files and the store collects them. */
export async function storeFiles({ files }: Services, bundle: Bundle) {
  const ids = new Map<string, string>();
  for await (const { digest, size, content } of bundle.storedFiles())
    ids.set(digest, (await files.save(content, size)).id);

  function idOf(digest: string) {
    const id = ids.get(digest);
    if (!id) throw new Error(`The file ${digest} was not stored`);
    return id;
  }

  /** Gives the new id of each file, by the one that it had in the bundle. */
  async function putDocuments(tx: Tx, ownerId: string, documents: PortableDocuments) {
    const renamed = new Map<string, string>();
    for (const { id: former, file, ...document } of documents) {
      const [id, fileId] = [newId('doc'), idOf(file)];
      renamed.set(former, id);
      if (document.kind === 'readme') await putReadme(tx, ownerId, document.access, fileId, id);
      else
        await tx
          .insertInto('documents')
          .values({ ...document, id, ownerId, fileId })
          .execute();
    }
    if (documents.some(({ kind }) => kind === 'file')) await assertDocumentsFit(tx, ownerId);
    return renamed;
  }

  return { idOf, putDocuments };
}

export type StoredFiles = Awaited<ReturnType<typeof storeFiles>>;
