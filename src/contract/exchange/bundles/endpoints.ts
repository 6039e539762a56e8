import { z } from 'zod';
import { anyone, onEvent, onScenario, onTemplate, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, name } from '../../fields.ts';
import { MEGABYTE } from '../../units.ts';

export const BUNDLE_EXTENSION = '.tiltyard';

export const BUNDLE_LIMITS = {
  /** Of the archive, and of its entries together. */
  bytes: 256 * 1024 * MEGABYTE,
  entries: 10_000,
  manifestBytes: 32 * MEGABYTE,
  documents: 2000,
};

export const bundleKind = z.enum(['template', 'scenario', 'event']);
export type BundleKind = z.infer<typeof bundleKind>;

const leftOut = z.array(z.string()).describe('What was not carried over, or was changed on the way');

const prepared = z.object({
  Url: z.string().describe('Answers a GET with the bundle for a few minutes. It needs no sign-in'),
  FileName: z.string(),
  Bytes: z.number().describe('Of its disks and files, before they are compressed'),
  LeftOut: leftOut,
});
export type PreparedBundle = z.infer<typeof prepared>;

export const exportTemplate = post('bundles/template', {
  summary: "A signed address for a bundle of the template's newest version, with its disks and passwords",
  access: onTemplate('canEdit'),
  input: z.object({ id }),
  output: prepared,
});

export const exportScenario = post('bundles/scenario', {
  summary: 'A signed address for a bundle of the scenario, with its answers and its template',
  access: onScenario('read'),
  input: z.object({ id }),
  output: prepared,
});

export const exportEvent = post('bundles/event', {
  summary:
    'A signed address for a bundle of the event, with its answers and its template, but no teams or scores',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: prepared,
});

export const downloadBundle = get('bundles/download', {
  summary: 'The bundle behind a signed address. It is packed as it is sent',
  access: anyone,
  input: z.object({ ticket: z.string().max(4000) }),
  output: z.unknown(),
});

export const importBundle = post('bundles/import', {
  summary:
    'Make a template, scenario or event from a bundle, sent as the part `file` of a multipart form. It answers once all of it is stored. Scenarios and events are for managers',
  access: withAbility('canLaunchRanges'),
  input: z.object({
    Name: name('Please enter a name').optional().describe("In place of the bundle's"),
    Host: id
      .optional()
      .describe('For its template. When absent, the first machine that the organisation may use'),
  }),
  output: z.object({
    Kind: bundleKind,
    Id: z.string().describe('Of the template, scenario or event'),
    Name: z.string(),
    TemplateId: z.string().optional(),
    LeftOut: leftOut,
  }),
});
