import { z } from 'zod';
import { epochMs, id, name } from '../../fields.ts';
import { playbookVariables } from '../../ranges/playbooks/entities.ts';
import { teamScript, teamSystem } from '../flags/scripts.ts';

const MAX_INJECTS = 200;
const MAX_MINUTE = 525_600;

const action = z.discriminatedUnion(
  'Type',
  [
    z.object({ Type: z.literal('script'), System: teamSystem, ...teamScript.shape }),
    z.object({
      Type: z.literal('playbook'),
      System: teamSystem,
      PlaybookId: z.string('Please select a playbook').min(1, 'Please select a playbook').max(64),
      Variables: playbookVariables.default({}),
    }),
  ],
  'Choose script or playbook',
);
export type InjectAction = z.output<typeof action>;

const fields = z.object({
  Name: name('Please enter a name'),
  Minute: z
    .int('Enter a whole number of minutes')
    .min(0, 'Enter a whole number of minutes')
    .max(MAX_MINUTE, 'Enter at most a year')
    .optional()
    .describe('It fires after so many minutes of play, pauses not counted. Absent: by hand only'),
  Announcement: z
    .string()
    .trim()
    .max(10_000, 'An announcement can have at most 10,000 characters')
    .default('')
    .describe('Markdown. Without one, participants are told nothing, not even the name'),
  Action: action.optional().describe("Runs in every team's range"),
});

export const injectInput = fields
  .extend({ InjectId: id.optional().describe('Of an inject in the list, to keep it and how it went') })
  .refine(({ Announcement, Action }) => Announcement !== '' || Action !== undefined, {
    path: ['Announcement'],
    message: 'Please enter an announcement, or choose something to run',
  });
export type InjectInput = z.output<typeof injectInput>;

/** The input of a call that replaces a list of injects, whoever owns it. */
export const injectListInput = z.object({
  injects: z.array(injectInput).max(MAX_INJECTS, `A list can have at most ${MAX_INJECTS} injects`),
  version: z.int().optional().describe('`InjectsVersion` as it was read. An older one is refused'),
});

export const inject = fields.extend({ InjectId: z.string(), FiredAt: epochMs.optional() });
export type Inject = z.output<typeof inject>;

export const injectList = z.object({ Injects: z.array(inject), InjectsVersion: z.number() });
export type InjectList = z.output<typeof injectList>;

export const runStatus = z
  .enum(['waiting', 'running', 'done', 'failed'])
  .describe('`waiting`: until the range and the system are up');
export type RunStatus = z.infer<typeof runStatus>;

/** How an inject's script or playbook went in one team's range. */
export const injectRun = z.object({
  TeamId: z.string(),
  TeamName: z.string(),
  Status: runStatus,
  Reason: z.string(),
  Output: z.string().describe('Its end'),
  Time: epochMs.optional(),
});
export type InjectRun = z.infer<typeof injectRun>;

export const announcement = z.object({
  InjectId: z.string(),
  Name: z.string(),
  Text: z.string().describe('Markdown'),
  Time: epochMs,
});
