import { z } from 'zod';
import { epochMs, type Problem } from '../../fields.ts';
import { MEGABYTE } from '../../units.ts';

export const PLAYBOOK_LIMITS = {
  uploadBytes: 10 * MEGABYTE,
  unpackedBytes: 32 * MEGABYTE,
  entries: 2000,
  /** Of the file that is run, and of any that the viewer shows. */
  textBytes: MEGABYTE,
  perOrganisation: 200,
  /** Waiting or running on one system, and also the length of its launch list. */
  jobsAtOnce: 20,
};

export const DEFAULT_TIME_LIMIT_SECONDS = 30 * 60;
export const MAX_TIME_LIMIT_SECONDS = 60 * 60;

export function variableNameProblem(name: string): Problem {
  if (!/^(?!__)[A-Za-z_]\w{0,63}$/.test(name)) return 'Name a variable with letters, digits and underscores';
  return name.startsWith('ansible_') ? "A variable's name cannot begin with ansible_" : undefined;
}

export const playbookVariables = z
  .record(z.string(), z.string().max(4096, 'Value must be at most 4096 characters'))
  .superRefine((variables, context) => {
    const names = Object.keys(variables);
    if (names.length > 64) context.addIssue({ code: 'custom', message: 'Give at most 64 variables' });
    for (const name of names) {
      const message = variableNameProblem(name);
      if (message) context.addIssue({ code: 'custom', path: [name], message });
    }
  })
  .describe(
    "Ansible's extra variables. A value is never a template, and takes the type of the playbook's own",
  );

export const playbookName = z.object({ PlaybookId: z.string(), Name: z.string() });

export const playbook = playbookName.extend({
  Description: z.string(),
  BuiltIn: z.boolean(),
  Variables: z
    .array(z.object({ Name: z.string(), Default: z.string() }))
    .describe("The plain values under its plays' `vars`, which a run may override"),
  UpdatedAt: epochMs,
});
export type Playbook = z.infer<typeof playbook>;

const jobStatus = z.enum(['Pending', 'Running', 'Completed', 'Failed']);
export type JobStatus = z.infer<typeof jobStatus>;

export const UNFINISHED: readonly JobStatus[] = ['Pending', 'Running'];
export const isUnfinished = (status: JobStatus) => UNFINISHED.includes(status);

export const playbookJob = z.object({
  JobId: z.string(),
  InstanceId: z.string(),
  PlaybookId: z.string(),
  PlaybookName: z.string(),
  Status: jobStatus,
  Failure: z.string().optional().describe('Why it failed, or who cancelled it'),
  AtLaunch: z.boolean(),
  CreatedAt: epochMs,
  StartedAt: epochMs.optional(),
  Duration: z.number().optional().describe('Seconds. Absent until it has ended, and if it never began'),
  StartedBy: z.string().optional().describe("A person's name. Absent when the product started it"),
});
export type PlaybookJob = z.infer<typeof playbookJob>;
