import { z } from 'zod';
import { epochMs, id } from '../../fields.ts';
import { MEGABYTE } from '../../units.ts';

export const MAX_MARKDOWN_BYTES = MEGABYTE;

/** The id of the readme that an owner has until someone writes one. */
export const STARTER_ID = 'starter.md';

/** Whose documents a call means. Exactly one is given. */
export const documentScope = z.object({
  vpcId: id.optional(),
  templateId: id.optional(),
  eventId: id.optional(),
  scenarioId: id.optional(),
});
export type DocumentScope = z.infer<typeof documentScope>;

export const documentAccess = z.enum(['student', 'admin']);
export type DocumentAccess = z.infer<typeof documentAccess>;

const documentFile = z.object({
  ID: z.string(),
  Name: z.string(),
  Description: z.string(),
  Access: documentAccess,
  FileName: z.string(),
  Size: z.number().describe('Bytes'),
  CreateDate: epochMs,
});
export type DocumentFile = z.infer<typeof documentFile>;

const readme = z.object({
  ID: z.string().describe('Changes with every save'),
  URL: z.string().describe('Answers a GET with the Markdown for a few minutes. It needs no sign-in'),
});

/** The fields that the details of every kind of owner have. */
export const ownedDocuments = z.object({
  Documents: z.array(documentFile),
  Markdown: z.object({ Student: readme, Admin: readme.optional() }),
});
export type OwnedDocuments = z.infer<typeof ownedDocuments>;

export const documentAbilities = z.object({
  canViewAdminReadme: z.boolean(),
  canViewAdminFiles: z.boolean(),
  canEdit: z.boolean(),
});
export type DocumentAbilities = z.infer<typeof documentAbilities>;
