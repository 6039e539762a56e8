import { z } from 'zod';
import { onRange, onSystem, signedIn, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, id, name, nothing, pagination, paging } from '../../fields.ts';
import { systemIdentity } from '../systems/endpoints.ts';
import {
  MAX_TIME_LIMIT_SECONDS,
  playbook,
  PLAYBOOK_LIMITS,
  playbookJob,
  playbookVariables,
} from './entities.ts';

const path = z.string().trim().max(1024);

export const listPlaybooks = get('playbooks', {
  summary: "The built-in playbooks and the organisation's own, for creators and for editors of a range",
  access: signedIn,
  input: nothing,
  output: z.object({ Playbooks: z.array(playbook) }),
});

export const getPlaybook = get('playbook/{id}', {
  summary: 'A playbook, with the text of one of its files',
  access: signedIn,
  input: z.object({ id, path: path.optional().describe('The default is the file that is run') }),
  output: playbook.extend({
    Entry: z.string().describe('The path of the file that is run'),
    Paths: z.array(z.string()),
    File: z.string().optional().describe('Absent for a file that is not text, or is too large to show'),
  }),
});

export const uploadPlaybook = post('playbooks/upload', {
  summary:
    'Add or replace a playbook: YAML, or a zip or tar.gz with roles, as the part `file` of a multipart form',
  access: withAbility('canManagePlaybooks'),
  input: z.object({
    PlaybookId: id.optional().describe('The playbook to replace'),
    Name: name('Playbook must have a name').optional().describe("The default is its first play's name"),
    Description: description.optional().describe('The default is the comment that it begins with'),
    Entry: path
      .optional()
      .describe(
        'Which file of an archive to run. The default is the one that the replaced playbook ran, else site.yml or the only playbook',
      ),
  }),
  output: z.object({ PlaybookId: z.string(), Name: z.string() }),
});

export const deletePlaybook = post('playbook/{id}/delete', {
  summary: 'Take a playbook out of the catalog. Systems and templates that run it at launch keep their copy',
  access: withAbility('canManagePlaybooks'),
  input: z.object({ id }),
  output: nothing,
});

const jobStarted = z.object({ JobId: z.string() });

export const runPlaybook = post('playbook/{id}/run', {
  summary: 'Run a playbook on a system, after any that are waiting for it',
  access: onRange('canEdit'),
  input: z.object({
    id,
    vpcId: id,
    instanceId: id,
    Variables: playbookVariables.optional(),
    TimeLimit: z.int().min(1).max(MAX_TIME_LIMIT_SECONDS).optional().describe('Seconds. The default is 1800'),
  }),
  output: jobStarted,
});

export const listPlaybookJobs = get('labs/{vpcId}/systems/{instanceId}/playbook-jobs', {
  summary: "A system's runs of playbooks, newest first",
  access: onRange('canEdit'),
  input: z.object({ vpcId: id, instanceId: id, ...paging() }),
  output: z.object({ Jobs: z.array(playbookJob), pagination }),
});

const jobIdentity = z.object({ vpcId: id, jobId: id });

export const getPlaybookJob = get('labs/{vpcId}/playbook-jobs/{jobId}', {
  summary: 'A run, with the end of its output so far',
  access: onRange('canEdit'),
  input: jobIdentity.extend({
    wait: z.coerce.number<number>().min(0).max(60).default(0).describe('Seconds to wait for it to end'),
  }),
  output: playbookJob.extend({ Output: z.string() }),
});

export const cancelPlaybookJob = post('labs/{vpcId}/playbook-jobs/{jobId}/cancel', {
  summary: 'Stop a run, which then counts as Failed. What it has changed stays changed',
  access: onRange('canEdit'),
  input: jobIdentity,
  output: nothing,
});

export const repeatPlaybookJob = post('labs/{vpcId}/playbook-jobs/{jobId}/repeat', {
  summary: "Start a new run with this one's variables and time limit, and the playbook as it is now",
  access: onRange('canEdit'),
  input: jobIdentity,
  output: jobStarted,
});

export const saveLaunchPlaybooks = post('lab/systems/playbooks', {
  summary:
    'Set the playbooks that a system runs, in this order, in every range launched from a template of this one',
  access: onSystem('canEdit'),
  input: systemIdentity.extend({
    Playbooks: z
      .array(
        z.object({
          PlaybookId: id,
          Variables: playbookVariables.optional().describe('Left out, those that it already has are kept'),
        }),
      )
      .max(
        PLAYBOOK_LIMITS.jobsAtOnce,
        `A system can run at most ${PLAYBOOK_LIMITS.jobsAtOnce} playbooks at launch`,
      )
      .refine(
        (list) => new Set(list.map(({ PlaybookId }) => PlaybookId)).size === list.length,
        'Name each playbook once',
      ),
  }),
  output: nothing,
});
