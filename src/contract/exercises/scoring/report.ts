import { z } from 'zod';
import { inEvent, onEvent } from '../../access.ts';
import { get } from '../../endpoint.ts';
import { epochMs, id, type Problem } from '../../fields.ts';
import { type Schedule, statusAt } from '../events/states.ts';
import { roundCount, roundOutcome } from './entities.ts';

/** Why a participant cannot have their team's report. Managers always can. */
export function whyNoReport(event: Schedule & { FreezeTime?: number }, now: number): Problem {
  if (statusAt(event, now) !== 'Ended') return 'The report is ready when the event ends.';
  return (event.FreezeTime ?? Infinity) <= now
    ? 'The report is ready when the scores are revealed.'
    : undefined;
}

const playedMs = z
  .number()
  .optional()
  .describe('From the start, or from its last prerequisite, without pauses');

const teamSummary = z.object({
  TeamId: z.string(),
  Name: z.string(),
  Rank: z.number().optional(),
  Points: z.number(),
  Solved: z.number(),
  Hints: z.number(),
  WrongSubmissions: z.number(),
});

const taskSummary = z.object({
  FlagId: z.string(),
  Name: z.string(),
  Category: z.string(),
  Value: z.number(),
  Tags: z.array(z.string()),
  Solves: z.number().describe('Teams that solved it, or passed a round of it'),
  FirstTeam: z.string().optional(),
  FastestMs: playedMs,
  MedianMs: playedMs,
  Hints: z.number(),
  Rounds: roundCount.omit({ Last: true }).optional(),
});

const moment = z.object({
  Time: epochMs,
  Kind: z
    .enum(['solve', 'hint', 'award', 'inject', 'pause', 'resume', ...roundOutcome.options])
    .describe('An outcome stands for a run of rounds that all had it'),
  TeamName: z.string().optional(),
  FlagName: z.string().optional(),
  Points: z.number().optional(),
  Rounds: z.number().optional(),
  Reason: z.string().optional().describe("An award's reason, or an inject's name"),
});
export type Moment = z.infer<typeof moment>;

const practisedTechnique = z.object({
  Id: z.string(),
  Name: z.string(),
  Possible: z.number().describe('Its tasks times the teams'),
  Achieved: z.number().describe('How many of those were solved'),
});

const report = z.object({
  EventName: z.string(),
  StartTime: epochMs,
  EndTime: epochMs,
  Teams: z.array(teamSummary).describe('In rank order. All else in the report is about these teams only'),
  Tasks: z.array(taskSummary),
  Timeline: z.array(moment).describe('Oldest first'),
  Tactics: z.array(z.object({ Name: z.string(), Techniques: z.array(practisedTechnique) })),
});
export type Report = z.infer<typeof report>;

const scope = z.object({
  eventId: id,
  teamId: id
    .optional()
    .describe('Absent: for a manager every team that is not hidden, and for others their own'),
});

export const getReport = get('events/{eventId}/report', {
  summary:
    "The after-action report. A participant gets their team's, once the event has ended and is not frozen",
  access: inEvent,
  input: scope,
  output: report,
});

export const REPORT_TABLES = ['standings', 'tasks', 'timeline', 'submissions'] as const;

export const exportReport = get('events/{eventId}/report/csv', {
  summary: 'One table of the report as CSV, in which no text can be taken for a formula',
  access: onEvent,
  input: scope.extend({ table: z.enum(REPORT_TABLES).default('standings') }),
  output: z.unknown(),
});
