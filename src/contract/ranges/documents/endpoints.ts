import { z } from 'zod';
import { anyone, onDocuments } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { uploadAddress } from '../../files.ts';
import { documentAbilities, documentAccess, documentScope, ownedDocuments, STARTER_ID } from './entities.ts';

const upload = z.object({ UrlData: uploadAddress, ID: z.string().describe('Its id, once it is uploaded') });

export const listDocuments = post('docs/list', {
  summary: 'The readmes and files of a range, template, event or scenario that the caller may read',
  access: onDocuments('read'),
  audit: false,
  input: documentScope,
  output: ownedDocuments.extend({ abilities: documentAbilities, MaxFileSize: z.number().describe('Bytes') }),
});

export const downloadDocument = post('docs/download', {
  summary: 'A signed address for a file or a readme',
  access: onDocuments('read'),
  audit: false,
  input: documentScope.extend({ id }),
  output: z.object({ url: z.string() }),
});

export const getStarterMarkdown = get(`docs/${STARTER_ID}`, {
  summary: 'The readme that is shown until someone writes one',
  access: anyone,
  input: nothing,
  output: z.unknown(),
});

export const getUploadUrl = post('docs/update', {
  summary: 'A signed address to upload a file to',
  access: onDocuments('edit'),
  input: documentScope.extend({
    fileName: z.string('Choose a file').min(1, 'Choose a file').max(1000),
    name: name('File must have a name').optional().describe('The file name, if absent'),
    description: description.default(''),
    access: documentAccess.default('admin'),
  }),
  output: upload,
});

export const getMarkdownUploadUrl = post('docs/markdown', {
  summary: 'A signed address to upload a readme to',
  access: onDocuments('edit'),
  input: documentScope.extend({
    view: documentAccess,
    replaces: id
      .optional()
      .describe('The ID that was edited. A save is refused if it is no longer the latest'),
  }),
  output: upload,
});

export const uploadDocument = post('docs/upload', {
  summary: 'Where a signed address for a file or a readme leads. It takes a multipart form',
  access: anyone,
  audit: false,
  input: nothing,
  output: z.object({ ID: z.string() }),
});

export const setFileAccess = post('docs/access', {
  summary: 'Give or take away Student access to a file',
  access: onDocuments('edit'),
  input: documentScope.extend({ id, access: documentAccess }),
  output: nothing,
});

export const deleteFile = post('docs/delete', {
  summary: 'Delete a file',
  access: onDocuments('edit'),
  input: documentScope.extend({ id }),
  output: nothing,
});

export const initAdminMarkdown = post('docs/admin/init', {
  summary: 'Start a separate admin readme as a copy of the student one',
  access: onDocuments('edit'),
  input: documentScope,
  output: nothing,
});

export const deleteAdminMarkdown = post('docs/admin/delete', {
  summary: 'Delete the separate admin readme',
  access: onDocuments('edit'),
  input: documentScope,
  output: nothing,
});
