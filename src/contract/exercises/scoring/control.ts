// What a manager can do to an event while it runs.
import { z } from 'zod';
import { onEvent } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, nothing, pagination, paging } from '../../fields.ts';
import { instant } from '../events/endpoints.ts';
import { MAX_POINTS } from '../flags/rules.ts';
import { submissionResult } from './entities.ts';

export const freezeScores = post('events/freeze', {
  summary: 'Keep the scores that participants and the public see as they stand at a time, until the reveal',
  access: onEvent,
  input: z.object({ eventId: id, at: instant.optional().describe('Past or future. Absent: now') }),
  output: nothing,
});

export const revealScores = post('events/reveal', {
  summary: 'End a freeze, or call off one that is planned',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: nothing,
});

export const pauseEvent = post('events/pause', {
  summary: 'Stop all scoring and hints. The ranges keep running',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: nothing,
});

export const resumeEvent = post('events/resume', {
  summary: 'End a pause',
  access: onEvent,
  input: z.object({
    eventId: id,
    extend: z
      .boolean()
      .default(false)
      .describe(
        'Move the end, and a planned freeze, by the time lost. Always so when the end has passed during the pause',
      ),
  }),
  output: nothing,
});

export const giveAward = post('events/awards/add', {
  summary: 'Give a team points, or with a negative number take some. The team is shown the reason',
  access: onEvent,
  input: z.object({
    eventId: id,
    teamId: id,
    points: z
      .int('Enter a whole number')
      .refine((given) => given !== 0, 'Enter a number other than 0')
      .refine((given) => Math.abs(given) <= MAX_POINTS, 'An award can be worth at most 1,000,000 points'),
    reason: z
      .string('Give a reason')
      .trim()
      .min(1, 'Give a reason')
      .max(500, 'A reason can have at most 500 characters'),
  }),
  output: z.object({ AwardId: z.string() }),
});

export const deleteAward = post('events/awards/delete', {
  summary: 'Withdraw an award or a penalty',
  access: onEvent,
  input: z.object({ eventId: id, awardId: id }),
  output: nothing,
});

const teamAndFlag = z.object({ eventId: id, teamId: id, flagId: id });

export const grantSolve = post('events/solves/grant', {
  summary: 'Count a flag as solved by a team from now. If it already is, nothing changes',
  access: onEvent,
  input: teamAndFlag,
  output: nothing,
});

export const revokeSolve = post('events/solves/revoke', {
  summary: 'Take a solve away. The team can solve the flag again',
  access: onEvent,
  input: teamAndFlag,
  output: nothing,
});

export const hideTeam = post('events/teams/hide', {
  summary: 'Keep a team off the standings, and out of decay and first solves. It can still play',
  access: onEvent,
  input: z.object({ eventId: id, teamId: id, hidden: z.boolean().default(true) }),
  output: nothing,
});

const submission = z.object({
  Id: z.string(),
  Time: epochMs,
  TeamId: z.string(),
  TeamName: z.string(),
  Email: z.string().optional().describe('Of whoever submitted or granted it'),
  Result: submissionResult,
  FlagName: z.string().optional(),
  Text: z.string().optional().describe('Of an incorrect one'),
  OwnerName: z.string().optional().describe('The team whose flag was shared'),
  RevokedAt: epochMs.optional(),
  RevokedBy: z.string().optional().describe("The manager's email"),
});
export type LoggedSubmission = z.infer<typeof submission>;

export const listSubmissions = get('events/{eventId}/submissions', {
  summary: 'Solves and wrong submissions, the newest first. The search is for a team',
  access: onEvent,
  input: z.object({ eventId: id, ...paging(), result: submissionResult.optional() }),
  output: z.object({
    Submissions: z.array(submission),
    pagination,
  }),
});
