import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { ApiError } from '../../src/contract/errors.ts';
import { type UploadAddress, uploadForm } from '../../src/contract/files.ts';
import * as api from '../../src/contract/ranges/documents/endpoints.ts';
import type { DocumentAccess, DocumentScope } from '../../src/contract/ranges/documents/entities.ts';

/** Posts to a signed address with no sign-in. A refusal is thrown, as the client throws it. */
export async function postUpload(address: UploadAddress, content: string | Uint8Array) {
  const response = await fetch(address.url, {
    method: 'POST',
    body: uploadForm(address, new Blob([content])),
  });
  const reply = (await response.json()) as any;
  if (!response.ok) throw new ApiError(reply.code, reply.message);
  return reply.ID as string;
}

/** A handle on one owner's documents, as one user. */
export function documentsOf(call: Client, scope: DocumentScope) {
  const download = async (id: string) => fetch((await call(api.downloadDocument, { ...scope, id })).url);
  return {
    list: () => call(api.listDocuments, scope),
    download,
    read: async (id: string) => (await download(id)).text(),

    async upload(content: string | Uint8Array, file: Partial<InputOf<typeof api.getUploadUrl>> = {}) {
      const { UrlData } = await call(api.getUploadUrl, { ...scope, fileName: 'notes.txt', ...file });
      return postUpload(UrlData, content);
    },

    async write(view: DocumentAccess, markdown: string | Uint8Array, replaces?: string) {
      const { UrlData } = await call(api.getMarkdownUploadUrl, { ...scope, view, replaces });
      return postUpload(UrlData, markdown);
    },
  };
}
