import * as api from '../../../contract/ranges/documents/endpoints.ts';
import { STARTER_MARKDOWN } from '../../../contract/ranges/documents/starters.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { maxUploadBytes } from '../../platform/transfers/uploads.ts';
import { handle, handleRaw, type RangeServices } from '../services.ts';
import { changeDocuments } from './change.ts';
import { documentNotFound, downloadUrl, MARKDOWN_TYPE, presentDocuments } from './present.ts';
import { deleteReadme, startAdminReadme } from './readmes.ts';
import { fileUploadUrl, readmeUploadUrl, receiveDocument } from './uploads.ts';

export const documents: Feature<RangeServices> = {
  routes: [
    handle(api.listDocuments, async (services, { owner, abilities }) => ({
      ...(await presentDocuments(services, owner.id, abilities)),
      abilities,
      MaxFileSize: maxUploadBytes(services.config),
    })),

    handle(api.downloadDocument, async (services, { owner, abilities, input }) => ({
      url: await downloadUrl(services, owner.id, abilities, input.id),
    })),

    handleRaw(api.getStarterMarkdown, async (_services, _call, reply) =>
      reply.type(MARKDOWN_TYPE).send(STARTER_MARKDOWN),
    ),

    handle(api.getUploadUrl, fileUploadUrl),

    handle(api.getMarkdownUploadUrl, readmeUploadUrl),

    handleRaw(api.uploadDocument, receiveDocument),

    handle(api.setFileAccess, (services, { owner, input: { id, access } }) =>
      changeDocuments(services, owner, (tx) =>
        tx
          .updateTable('documents')
          .set({ access })
          .where((row) => row.and({ id, ownerId: owner.id, kind: 'file' }))
          .returning('id')
          .executeTakeFirstOrThrow(documentNotFound),
      ),
    ),

    handle(api.deleteFile, (services, { owner, input: { id } }) =>
      changeDocuments(services, owner, (tx) =>
        tx
          .deleteFrom('documents')
          .where((row) => row.and({ id, ownerId: owner.id, kind: 'file' }))
          .returning('id')
          .executeTakeFirstOrThrow(documentNotFound),
      ),
    ),

    handle(api.initAdminMarkdown, (services, { owner }) => startAdminReadme(services, owner)),

    handle(api.deleteAdminMarkdown, (services, { owner }) =>
      changeDocuments(services, owner, (tx) => deleteReadme(tx, owner.id, 'admin')),
    ),
  ],
};
