import { z } from 'zod';
import { onEvent, withAbility } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { id, name, yesOrNo } from '../../fields.ts';
import { invite } from '../../people/users/entities.ts';
import { MEGABYTE } from '../../units.ts';

export const IMPORT_LIMITS = {
  /** Of an archive. */
  entries: 20_000,
  unpackedBytes: 2048 * MEGABYTE,
  /** Of CTFd's tables together, which are held in memory. */
  databaseBytes: 128 * MEGABYTE,
  /** Of a CSV file, a workbook, or the ctfcli files of one import together. */
  tableBytes: 4 * MEGABYTE,
  rows: 10_000,
};

const AS_FORM = 'It is the part `file` of a multipart form, and the other fields are in the query';

const DryRun = yesOrNo.default(false).describe('Gives the preview, and changes nothing');
const Warnings = z
  .array(z.string())
  .describe('All that was changed on the way, or could not be carried over');

const tasksPreview = z.object({
  Format: z.enum(['ctfd', 'csv', 'ctfcli']),
  Tasks: z.array(
    z.object({
      Name: z.string(),
      Category: z.string(),
      Value: z.number(),
      Hidden: z.boolean(),
      AnswerCount: z.number(),
      HintCount: z.number(),
      FileCount: z.number(),
    }),
  ),
  Warnings,
});
export type TasksPreview = z.infer<typeof tasksPreview>;

export const importEvent = post('events/import', {
  summary: `Make an event of a CTFd export, a CSV of challenges or ctfcli files. ${AS_FORM}`,
  access: withAbility('canViewEvents'),
  input: z.object({
    Name: name('Event must have a name').optional().describe("In place of the export's, or the file's"),
    Invite: yesOrNo.default(false).describe("Invite the export's players who have no account here"),
    DryRun,
  }),
  output: tasksPreview.extend({
    EventId: z.string().optional().describe('Absent after a dry run'),
    Name: z.string(),
    TeamCount: z.number(),
    PlayerCount: z.number().describe('In the export, with an account here or not'),
    SolveCount: z.number(),
    invites: z.array(invite),
  }),
});

export const importTasks = post('events/{eventId}/import/tasks', {
  summary: `Add the challenges of a CTFd export, a CSV or ctfcli files to an event. ${AS_FORM}`,
  access: onEvent,
  input: z.object({ eventId: id, DryRun }),
  output: tasksPreview,
});

export const importRoster = post('events/{eventId}/import/roster', {
  summary: `Add the people and teams of a CSV, TSV or xlsx file, all or none. ${AS_FORM}`,
  access: onEvent,
  input: z.object({ eventId: id, DryRun }),
  output: z.object({
    People: z.array(
      z.object({
        Email: z.string(),
        Name: z.string().optional(),
        Team: z.string().optional().describe('Absent for an individual'),
        Action: z.enum(['invite', 'add', 'keep']).describe('`keep`: is on that team already'),
      }),
    ),
    NewTeams: z.array(z.string()),
    Warnings,
    invites: z.array(invite),
  }),
});

export const convertLudus = post('lab/file/from-ludus', {
  summary: 'Write a Ludus range config as a range file. It changes nothing',
  access: withAbility('canLaunchRanges'),
  audit: false,
  maxBodyBytes: 2 * IMPORT_LIMITS.tableBytes,
  input: z.object({
    Path: z.string().min(1).max(1024).describe("The config's file name"),
    Base64: z.string(),
    Name: name('Range must have a name').optional(),
    Images: z
      .record(z.string().max(200), z.string().trim().max(1000))
      .default({})
      .describe(
        'Our image for a Ludus template, in place of the suggested one. Empty leaves its machines out',
      ),
  }),
  output: z.object({
    File: z.string().describe('YAML'),
    Templates: z.array(z.object({ Template: z.string(), Machines: z.array(z.string()), Image: z.string() })),
    Choices: z.array(z.object({ Image: z.string(), Label: z.string() })),
    Warnings,
  }),
});
