import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/documents/endpoints.ts';
import { type DocumentAccess, MAX_MARKDOWN_BYTES } from '../../../contract/ranges/documents/entities.ts';
import { safeFileName } from '../../../contract/ranges/documents/file-names.ts';
import { accessDocuments, type Owner } from '../../platform/access/document-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Content } from '../../platform/files/store.ts';
import { inMemory, textOf } from '../../platform/files/text.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { signedUploads } from '../../platform/transfers/uploads.ts';
import { assertDocumentsFit } from '../saved-disks/storage.ts';
import type { Handler, RangeServices } from '../services.ts';
import { changeDocuments } from './change.ts';
import { assertLatest, latestReadmeId, putReadme } from './readmes.ts';

/** Text pasted from a web page has these, and Markdown would then see no heading or list item. */
const MARKER_BEFORE_NO_BREAK_SPACE = /^( *(?:#{1,6}|[-*+]|\d+[.)]))\u00A0/gm;

/** Whatever editor wrote a readme, it is stored as UTF-8 with plain line ends and no byte order mark. */
async function* asMarkdown(content: Content) {
  const text = textOf(await inMemory(content, MAX_MARKDOWN_BYTES));
  if (text === undefined)
    throw ApiError.onField('file', 'A readme must be text. Save it as UTF-8 and try again');
  yield Buffer.from(text.replaceAll(MARKER_BEFORE_NO_BREAK_SPACE, '$1 '));
}

export const MAX_FILES = 500;

type Upload = { owner: Owner; id: string; access: DocumentAccess } & (
  | { kind: 'readme'; replaces: string }
  | { kind: 'file'; name: string; description: string; fileName: string }
);

const uploads = signedUploads<{ upload: Upload; sessionId: string }>(api.uploadDocument);

export const fileUploadUrl: Handler<typeof api.getUploadUrl> = (services, { actor, owner, input }) => {
  const id = newId('doc');
  const fileName = safeFileName(input.fileName);
  const { name = fileName, description, access } = input;
  const upload = { kind: 'file', owner, id, access, name, description, fileName } as const;
  return { ID: id, UrlData: uploads.address(services, { upload, sessionId: actor.sessionId }) };
};

export const readmeUploadUrl: Handler<typeof api.getMarkdownUploadUrl> = async (
  services,
  { actor, owner, input },
) => {
  const id = newId('doc');
  const replaces = input.replaces ?? (await latestReadmeId(services.db, owner.id, input.view));
  const upload = { kind: 'readme', owner, id, access: input.view, replaces } as const;
  return {
    ID: id,
    UrlData: uploads.address(services, { upload, sessionId: actor.sessionId }, MAX_MARKDOWN_BYTES),
  };
};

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

export async function receiveDocument(services: RangeServices, { request }: Call<typeof api.uploadDocument>) {
  const { data, file } = await uploads.receive(services, request, (content, { upload }) =>
    upload.kind === 'readme' ? asMarkdown(content) : content,
  );
  const { upload, sessionId } = data;
  const actor = await services.authenticator.actorOfSession(sessionId);
  await accessDocuments(services, actor, { [upload.owner.field]: upload.owner.namedId }, 'edit');
  await changeDocuments(services, upload.owner, async (tx) => {
    if (upload.kind === 'file') return addFile(tx, upload, file.id);
    await assertLatest(tx, upload.owner.id, upload.access, upload.replaces);
    await putReadme(tx, upload.owner.id, upload.access, file.id, upload.id);
  });
  return { result: 'success', ID: upload.id };
}
