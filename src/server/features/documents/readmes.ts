import { type DocumentAccess, MAX_MARKDOWN_BYTES, STARTER_ID } from '../../../contract/documents/entities.ts';
import { STARTER_MARKDOWN } from '../../../contract/documents/starters.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Owner } from '../../access/document-access.ts';
import type { Db } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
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
export const storeMarkdown = async ({ files }: Pick<Services, 'files'>, text: string) =>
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
export async function startAdminReadme(services: Services, owner: Owner) {
  const starterFileId = await storeMarkdown(services, STARTER_MARKDOWN);
  return changeDocuments(services, owner, async (tx) => {
    if (await readmeOf(tx, owner.id, 'admin')) return;
    const student = await readmeOf(tx, owner.id, 'student');
    await putReadme(tx, owner.id, 'admin', student?.fileId ?? starterFileId);
  });
}
