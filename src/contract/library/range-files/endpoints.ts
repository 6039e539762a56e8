import { z } from 'zod';
import { anyone, onRange, signedIn, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, name } from '../../fields.ts';
import { hostName } from '../../hosts/hosting.ts';
import { scriptParameter } from '../../ranges/scripts/entities.ts';
import { MEGABYTE } from '../../units.ts';

export const SOURCE_LIMITS = { files: 2000, bytes: 32 * MEGABYTE };

/** Base64 takes a third more, and the paths some. */
const MAX_SOURCE_BODY = 1.5 * SOURCE_LIMITS.bytes;

const sourceFields = {
  Files: z
    .array(z.object({ Path: z.string().min(1).max(1024), Base64: z.string() }))
    .min(1, 'Choose a file')
    .max(SOURCE_LIMITS.files, `Give at most ${SOURCE_LIMITS.files} files`)
    .describe('The YAML file with those that it names, or one zip or tar.gz archive of them'),
  Entry: z.string().max(1024).optional().describe('Which of them is the YAML file, where that is not plain'),
};
export type SourceFiles = z.infer<typeof sourceFields.Files>;

const host = hostName.optional().describe('`local` or an AWS region');

const applying = {
  ...sourceFields,
  Name: name('Range must have a name').optional().describe("In place of the file's"),
  Variables: z
    .record(z.string().max(64), z.string().max(4096))
    .default({})
    .describe("Values for the file's parameters"),
  DryRun: z.boolean().default(false).describe('Gives the changes, and makes none'),
};

const plannedChange = z.object({
  Action: z.enum(['add', 'change', 'rebuild', 'remove']),
  Kind: z.enum(['range', 'subnet', 'system', 'app', 'readme']),
  Name: z.string(),
  Reasons: z.array(z.string()),
  Loses: z.string().optional().describe('What cannot be had back afterwards'),
  InstanceId: z.string().optional().describe('With `Loses`: the system that loses it'),
});
export type PlannedChange = z.infer<typeof plannedChange>;

/** The `AllowLoss` that agrees to these changes, and to no other loss. */
export const lossesIn = (changes: PlannedChange[]) => changes.flatMap(({ InstanceId }) => InstanceId ?? []);

const outcome = z.object({
  Name: z.string(),
  Parameters: z.array(scriptParameter).describe('With the values that were used'),
  Changes: z.array(plannedChange),
  VpcId: z.string().optional().describe('Absent after the dry run of a launch'),
  OperationId: z.string().optional().describe('Absent when nothing was started'),
});

export const launchRangeFile = post('lab/file/launch', {
  summary: 'Launch a range from a range file',
  access: withAbility('canLaunchRanges'),
  maxBodyBytes: MAX_SOURCE_BODY,
  input: z.object({ ...applying, Host: host }),
  output: outcome,
});

export const applyRangeFile = post('lab/file/apply', {
  summary: 'Make a range what a range file says, changing only what differs. It is all or nothing',
  access: onRange('canEdit'),
  maxBodyBytes: MAX_SOURCE_BODY,
  input: z.object({
    VpcId: id,
    ...applying,
    AllowLoss: z
      .array(id)
      .max(10_000)
      .default([])
      .describe(
        'The systems that may lose their disks, by `InstanceId` as a dry run gives it. Any other loss is refused',
      ),
  }),
  output: outcome,
});

export const exportRangeFile = post('lab/file/export', {
  summary: 'A range as one range file',
  access: onRange('canEdit'),
  input: z.object({ VpcId: id }),
  output: z.object({
    File: z.string().describe('YAML'),
    Warnings: z.array(z.string()).describe('What the range has that a file cannot hold'),
  }),
});

export const readRangeName = post('lab/file/name', {
  summary: 'The name that a range file gives its range',
  access: signedIn,
  audit: false,
  maxBodyBytes: MAX_SOURCE_BODY,
  input: z.object(sourceFields),
  output: z.object({ Name: z.string() }),
});

export const addScenarioFile = post('scenarios/file', {
  summary: 'Make a scenario, and the template of its range, from a scenario file',
  access: withAbility('canViewTeamSimScenarios'),
  maxBodyBytes: MAX_SOURCE_BODY,
  input: z.object({
    ...sourceFields,
    Name: name('A scenario must have a name').optional().describe("In place of the file's"),
    Host: host,
    DryRun: z.boolean().default(false).describe('Checks the file, and makes nothing'),
  }),
  output: z.object({
    Name: z.string(),
    SystemCount: z.number(),
    TaskCount: z.number(),
    ScenarioId: z.string().optional().describe('Absent after a dry run'),
  }),
});

export const getFileSchema = get('schemas/{file}', {
  summary: 'The JSON Schema of range files or scenario files, for editors',
  access: anyone,
  input: z.object({ file: z.enum(['range.json', 'scenario.json']) }),
  output: z.unknown(),
});
