import * as api from '../../../contract/documents/endpoints.ts';
import { type DocumentAccess, MAX_MARKDOWN_BYTES } from '../../../contract/documents/entities.ts';
import { safeFileName } from '../../../contract/documents/file-names.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Owner } from '../../access/document-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import { signedUploads } from '../../platform/files/uploads.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { assertDocumentsFit } from '../captures/storage.ts';
import { changeDocuments } from './change.ts';
import { asMarkdown } from './markdown-text.ts';
import { assertLatest, latestReadmeId, putReadme } from './readmes.ts';

export const MAX_FILES = 500;

type Upload = { owner: Owner; id: string; access: DocumentAccess } & (
  | { kind: 'readme'; replaces: string }
  | { kind: 'file'; name: string; description: string; fileName: string }
);

const uploads = signedUploads<Upload>(api.uploadDocument);

export function fileUploadUrl(services: Services, { owner, input }: Call<typeof api.getUploadUrl>) {
  const id = newId('doc');
  const fileName = safeFileName(input.fileName);
  const { name = fileName, description, access } = input;
  const upload = { kind: 'file', owner, id, access, name, description, fileName } as const;
  return { ID: id, UrlData: uploads.address(services, upload) };
}

export async function readmeUploadUrl(
  services: Services,
  { owner, input }: Call<typeof api.getMarkdownUploadUrl>,
) {
  const id = newId('doc');
  const replaces = input.replaces ?? (await latestReadmeId(services.db, owner.id, input.view));
  const upload = { kind: 'readme', owner, id, access: input.view, replaces } as const;
  return { ID: id, UrlData: uploads.address(services, upload, MAX_MARKDOWN_BYTES) };
}

async function addFile(tx: Tx, { owner, ...file }: Extract<Upload, { kind: 'file' }>, fileId: string) {
  const others = await tx
    .selectFrom('documents')
    .select('id')
    .where((row) => row.and({ ownerId: owner.id, kind: 'file' }))
    .execute();
  if (others.some(({ id }) => id === file.id))
    throw new ApiError('conflict', 'This address has been used. Ask for a new one');
  if (others.length >= MAX_FILES)
    throw new ApiError('conflict', `There can be at most ${MAX_FILES} files. Delete one first`);
  await tx
    .insertInto('documents')
    .values({ ...file, ownerId: owner.id, fileId })
    .execute();
  await assertDocumentsFit(tx, owner.id);
}

export async function receiveDocument(services: Services, { request }: Call<typeof api.uploadDocument>) {
  const { data: upload, file } = await uploads.receive(services, request, (content, { kind }) =>
    kind === 'readme' ? asMarkdown(content) : content,
  );
  await changeDocuments(services, upload.owner, async (tx) => {
    if (upload.kind === 'file') return addFile(tx, upload, file.id);
    await assertLatest(tx, upload.owner.id, upload.access, upload.replaces);
    await putReadme(tx, upload.owner.id, upload.access, file.id, upload.id);
  });
  return { result: 'success', ID: upload.id };
}
