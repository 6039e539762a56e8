import { toRequest } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import { getStarterMarkdown } from '../../../contract/ranges/documents/endpoints.ts';
import {
  type DocumentAbilities,
  type DocumentAccess,
  type OwnedDocuments,
  STARTER_ID,
} from '../../../contract/ranges/documents/entities.ts';
import { imageTypeOf } from '../../../contract/ranges/documents/file-names.ts';
import type { Db } from '../../platform/database/database.ts';
import { signedDownloadUrl } from '../../platform/transfers/downloads.ts';
import type { RangeServices } from '../services.ts';

export const MARKDOWN_TYPE = 'text/markdown; charset=utf-8';

export const documentNotFound = () => new ApiError('not_found', 'could not find file');

/** Every read goes through here, so this is the one place that keeps admin documents from students. */
async function readableDocuments(db: Db, ownerId: string, abilities: DocumentAbilities) {
  const rows = await db
    .selectFrom('documents')
    .innerJoin('storedFiles', 'storedFiles.id', 'documents.fileId')
    .selectAll('documents')
    .select('storedFiles.size')
    .where('ownerId', '=', ownerId)
    .orderBy('documents.createdAt')
    .execute();
  const readsAdmin = { readme: abilities.canViewAdminReadme, file: abilities.canViewAdminFiles };
  return rows.filter(({ kind, access }) => access === 'student' || readsAdmin[kind]);
}

type Row = Awaited<ReturnType<typeof readableDocuments>>[number];

const urlOf = (services: RangeServices, { kind, fileId, fileName }: Row) =>
  signedDownloadUrl(services, {
    fileId,
    fileName,
    type: kind === 'readme' ? MARKDOWN_TYPE : imageTypeOf(fileName),
  });

const starterUrl = ({ config }: RangeServices) => config.url + toRequest(getStarterMarkdown, {}).url;

/** `Documents` and `Markdown`, to spread into the details of their owner. */
export async function presentDocuments(
  services: RangeServices,
  ownerId: string,
  abilities: DocumentAbilities,
): Promise<OwnedDocuments> {
  const rows = await readableDocuments(services.db, ownerId, abilities);
  function readme(view: DocumentAccess) {
    const row = rows.find(({ kind, access }) => kind === 'readme' && access === view);
    return row && { ID: row.id, URL: urlOf(services, row) };
  }
  return {
    Markdown: {
      Student: readme('student') ?? { ID: STARTER_ID, URL: starterUrl(services) },
      Admin: readme('admin'),
    },
    Documents: rows
      .filter(({ kind }) => kind === 'file')
      .map((row) => ({
        ID: row.id,
        Name: row.name,
        Description: row.description,
        Access: row.access,
        FileName: row.fileName,
        Size: row.size,
        CreateDate: row.createdAt.getTime(),
      })),
  };
}

export async function downloadUrl(
  services: RangeServices,
  ownerId: string,
  abilities: DocumentAbilities,
  id: string,
) {
  if (id === STARTER_ID) return starterUrl(services);
  const row = (await readableDocuments(services.db, ownerId, abilities)).find((other) => other.id === id);
  if (!row) throw documentNotFound();
  return urlOf(services, row);
}
