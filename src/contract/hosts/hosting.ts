import { z } from 'zod';
import { signedIn, withAbility } from '../access.ts';
import { get } from '../endpoint.ts';
import { id, nothing } from '../fields.ts';

export const hostCheck = z.object({
  Name: z.string(),
  Status: z.enum(['ok', 'warning', 'failed']),
  Detail: z.string().describe('What was found'),
  Mend: z.string().optional().describe('What to do about it'),
});
export type HostCheck = z.infer<typeof hostCheck>;

/** What a call means when it names no host and has nothing else to go by. */
export const DEFAULT_HOST = 'local';

const hostCapabilities = z.object({
  Containers: z.boolean().describe('It runs containers, which share its kernel'),
  Imports: z.boolean().describe("It takes container images by reference, uploaded disks, and bundles' disks"),
  Amis: z.boolean().describe('It boots AMIs, and gets copies of the disks of other hosts that do'),
  SavesAtOnce: z.boolean().describe("It holds a range's systems still while it saves their disks"),
  InBackup: z.boolean().describe('A backup holds its disks'),
  Billed: z.boolean().describe("Its ranges are billed to the organisation's own account"),
});
export type HostCapabilities = z.infer<typeof hostCapabilities>;

const hostKind = z.enum(['machine', 'aws']);
export type HostKind = z.infer<typeof hostKind>;

const hostInfo = z.object({
  Id: z.string().describe('`local` for this machine, the name of a further host, or an AWS region'),
  Name: z.string(),
  Kind: hostKind,
  Capabilities: hostCapabilities,
});
export type HostInfo = z.infer<typeof hostInfo>;

const hosting = hostInfo.extend({
  Ready: z.boolean(),
  Problem: z.string().optional().describe('Why it is not ready, for those who may launch ranges'),
  Emulates: z
    .boolean()
    .optional()
    .describe('Whether its virtual machines run without KVM. Absent until known'),
  Checks: z.array(hostCheck),
});
export type Hosting = z.infer<typeof hosting>;

export const getHosting = get('hosting', {
  summary: 'The places that can host ranges, and why one cannot',
  access: signedIn,
  input: nothing,
  output: z.object({ Hosts: z.array(hosting) }),
});

export const hostName = id.describe(
  '`local` for this machine, the name of a further host, or a region of the connected AWS account',
);

const diskPlacement = z.enum(['here', 'to copy', 'copying', 'rebuilt']);
export type DiskPlacement = z.infer<typeof diskPlacement>;

const hostOption = hostInfo.extend({
  Problem: z.string().optional().describe('Why the range cannot be launched there'),
  Disks: diskPlacement
    .optional()
    .describe(
      "With `rebuilt`, systems start from stock images and launch scripts, not from the template's disks",
    ),
  CopyFailure: z.string().optional().describe('Why the last try to copy the disks there failed'),
  Cost: z.number().optional().describe('Per hour'),
});
export type HostOption = z.infer<typeof hostOption>;

export const hostChoices = z.object({
  Hosts: z.array(hostOption),
  Default: z.string().optional().describe('Where a launch that names no host goes'),
});
export type HostChoices = z.infer<typeof hostChoices>;

export const getHostChoices = get('hosting/choices', {
  summary: 'Where a blank range, the introductory one or a template can be launched, and why not elsewhere',
  access: withAbility('canLaunchRanges'),
  input: z.object({
    LabId: id.optional().describe("The template's id"),
    type: z.literal('intro').optional(),
  }),
  output: hostChoices,
});
