import { z } from 'zod';
import { inEvent, onEvent } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, pagination, paging } from '../../fields.ts';
import { checkResult, checkStatus } from './results.ts';

export const getOwnChecks = get('events/{eventId}/checks', {
  summary: "How the checks of the tasks that are open to the caller's team have gone",
  access: inEvent,
  input: z.object({ eventId: id }),
  output: z.object({ Checks: z.array(checkStatus) }),
});

export const runCheck = post('events/checks/run', {
  summary: "Check the caller's team now. A task that scores once is solved by a pass, and no round is earned",
  access: inEvent,
  audit: false,
  input: z.object({ eventId: id, flagId: id }),
  output: checkResult.extend({ Solved: z.boolean().describe('Whether this pass solved the task') }),
});

export const listTeamChecks = get('events/{eventId}/checks/teams', {
  summary: 'How every check has gone for each team',
  access: onEvent,
  input: z.object({ eventId: id, ...paging() }),
  output: z.object({
    Teams: z.array(z.object({ TeamId: z.string(), Name: z.string(), Checks: z.array(checkStatus) })),
    pagination,
  }),
});

export const tryCheck = post('events/checks/try', {
  summary:
    "Run a check on a team's range, also before the start. It scores nothing, and the team is not told",
  access: onEvent,
  input: z.object({ eventId: id, teamId: id, flagId: id }),
  output: checkResult.extend({ Output: z.string().describe("The script's output, or the reply's body") }),
});
