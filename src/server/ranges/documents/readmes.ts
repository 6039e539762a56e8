import { ApiError } from '../../../contract/errors.ts';
import {
  documentAccess,
  type DocumentAccess,
  MAX_MARKDOWN_BYTES,
  STARTER_ID,
} from '../../../contract/ranges/documents/entities.ts';
import { STARTER_MARKDOWN } from '../../../contract/ranges/documents/starters.ts';
import type { Owner } from '../../platform/access/document-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import { assertDocumentsFit } from '../saved-disks/storage.ts';
import type { RangeServices } from '../services.ts';
import { changeDocuments } from './change.ts';

const FILE_NAMES = { student: 'readme.md', admin: 'admin-readme.md' };

const readmeOf = (db: Db, ownerId: string, access: DocumentAccess) =>
  db
    .selectFrom('documents')
    .select(['id', 'fileId'])
    .where((row) => row.and({ ownerId, access, kind: 'readme' }))
    .executeTakeFirst();

export const deleteReadme = (tx: Db, ownerId: string, access: DocumentAccess) =>
  tx
    .deleteFrom('documents')
    .where((row) => row.and({ ownerId, access, kind: 'readme' }))
    .execute();

/** The id of a stored file, for {@link putReadme}. Call it before the transaction. */
export const storeMarkdown = async ({ files }: Pick<RangeServices, 'files'>, text: string) =>
  (await files.save([Buffer.from(text)], MAX_MARKDOWN_BYTES)).id;

export async function putReadme(
  tx: Db,
  ownerId: string,
  access: DocumentAccess,
  fileId: string,
  id = newId('doc'),
) {
  const fileName = FILE_NAMES[access];
  await deleteReadme(tx, ownerId, access);
  await tx
    .insertInto('documents')
    .values({ id, ownerId, access, kind: 'readme', name: fileName, fileName, fileId })
    .execute();
}

export const latestReadmeId = async (db: Db, ownerId: string, access: DocumentAccess) =>
  (await readmeOf(db, ownerId, access))?.id ?? STARTER_ID;

export async function assertLatest(db: Db, ownerId: string, access: DocumentAccess, editedId: string) {
  if ((await latestReadmeId(db, ownerId, access)) !== editedId)
    throw new ApiError('conflict', 'Someone else changed this document while you were editing it');
}

/** Asking again changes nothing, so a second editor's click cannot wipe what the first has written. */
export async function startAdminReadme(services: RangeServices, owner: Owner) {
  const starterFileId = await storeMarkdown(services, STARTER_MARKDOWN);
  return changeDocuments(services, owner, async (tx) => {
    if (await readmeOf(tx, owner.id, 'admin')) return;
    const student = await readmeOf(tx, owner.id, 'student');
    await putReadme(tx, owner.id, 'admin', student?.fileId ?? starterFileId);
  });
}

/** Writes them to the store, for {@link putDocuments}. Call it before the transaction. */
export async function storeReadmes(
  services: Pick<RangeServices, 'files'>,
  readmes: Partial<Record<DocumentAccess, string>>,
  only: readonly DocumentAccess[] = documentAccess.options,
) {
  const stored: NewDocument[] = [];
  for (const access of only) {
    const text = readmes[access];
    if (text !== undefined)
      stored.push({ kind: 'readme', access, fileId: await storeMarkdown(services, text) });
  }
  return stored;
}

export type NewDocument = { id?: string; access: DocumentAccess; fileId: string } & (
  | { kind: 'readme' }
  | { kind: 'file'; name: string; fileName: string }
);

/** A readme replaces the one that was there, and files are added. With `replace`, all that the owner had goes first. */
export async function putDocuments(
  tx: Tx,
  ownerId: string,
  documents: NewDocument[],
  { replace = false } = {},
) {
  if (replace) await tx.deleteFrom('documents').where('ownerId', '=', ownerId).execute();
  for (const { kind, access, fileId, id } of documents)
    if (kind === 'readme') await putReadme(tx, ownerId, access, fileId, id);
  const files = documents.filter((document) => document.kind === 'file');
  if (files.length === 0) return;
  await tx
    .insertInto('documents')
    .values(files.map(({ id = newId('doc'), ...file }) => ({ ...file, id, ownerId })))
    .execute();
  await assertDocumentsFit(tx, ownerId);
}
