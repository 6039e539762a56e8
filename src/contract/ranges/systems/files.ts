import { z } from 'zod';
import { onSystem } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, nothing, yesOrNo } from '../../fields.ts';
import { systemIdentity } from './endpoints.ts';

export const TRANSFER_DISABLED = 'File transfer is turned off for this system';
export const MAX_LISTED = 5000;

const inFolder = systemIdentity.extend({
  Folder: z.string().min(1).max(4096).default('.').describe("Absolute, or from the user's home"),
});

const oneFile = inFolder.extend({
  FileName: z
    .string()
    .max(255, 'A file name can have at most 255 characters')
    .regex(/^(?!\.\.?$)[^/]+$/, 'That is not a file name'),
});

const entry = z.object({
  Name: z.string(),
  Kind: z.enum(['folder', 'file', 'other']).describe('For a link, that of its target'),
  Size: z.number(),
  Modified: epochMs,
});
export type FolderEntry = z.infer<typeof entry>;

export const listSystemFiles = post('lab/systems/files', {
  summary: "List a folder in a system, over SFTP as the console's user",
  access: onSystem('canAccess'),
  audit: false,
  input: inFolder,
  output: z.object({
    Folder: z.string().describe('Its absolute path'),
    Entries: z.array(entry).describe('Folders first, then by name'),
    Truncated: z.boolean().describe(`Whether it holds more than the ${MAX_LISTED} that are listed`),
  }),
});

export const downloadSystemFile = get('lab/systems/files/download', {
  summary: 'The content of a file in a system',
  access: onSystem('canAccess'),
  audit: true,
  input: oneFile,
  output: z.unknown(),
});

export const uploadSystemFile = post('lab/systems/files/upload', {
  summary: 'Write a file in a system. The fields go in the query, and the body is the content',
  access: onSystem('canAccess'),
  input: oneFile.extend({ Replace: yesOrNo.default(false) }),
  output: nothing,
});
