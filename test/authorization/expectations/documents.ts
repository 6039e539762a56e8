import { downloadStoredFile } from '../../../src/contract/files.ts';
import * as api from '../../../src/contract/ranges/documents/endpoints.ts';
import { documentsOf } from '../../support/documents.ts';
import { expectation, inRange, onRange, STRANGERS, type World } from '../world.ts';

async function adminFile(world: World) {
  const { VpcId: vpcId } = await world.range();
  return { vpcId, id: await documentsOf(world.people.editor.call, { vpcId }).upload('answers') };
}

// These calls can be repeated, so one world serves every role.
const editing = { ...onRange('editor'), readOnly: true };

export default [
  expectation(api.listDocuments, { ...onRange('limited'), input: inRange({}), readOnly: true }),
  expectation(api.downloadDocument, {
    allowed: 'viewer',
    hiddenFrom: [...STRANGERS, 'limited'],
    input: adminFile,
    readOnly: true,
  }),
  expectation(api.getStarterMarkdown, { allowed: 'signedOut', input: () => ({}) }),
  expectation(api.getUploadUrl, { ...editing, input: inRange({ fileName: 'notes.txt' }) }),
  expectation(api.getMarkdownUploadUrl, { ...editing, input: inRange({ view: 'student' }) }),
  expectation(api.setFileAccess, {
    ...editing,
    input: async (world) => ({ ...(await adminFile(world)), access: 'student' as const }),
  }),
  expectation(api.deleteFile, { ...onRange('editor'), input: adminFile }),
  expectation(api.initAdminMarkdown, { ...editing, input: inRange({}) }),
  expectation(api.deleteAdminMarkdown, { ...editing, input: inRange({}) }),

  // The signature decides here, and no role makes up for a bad one.
  expectation(api.uploadDocument, {
    allowed: 'signedOut',
    input: () => ({}),
    passesWith: 'unsupported_media_type',
  }),
  expectation(downloadStoredFile, {
    allowed: 'signedOut',
    input: () => ({ ticket: 'unsigned' }),
    passesWith: 'bad_signature',
  }),
];
