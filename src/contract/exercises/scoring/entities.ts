import { z } from 'zod';
import { epochMs } from '../../fields.ts';
import { eventControl } from '../events/entities.ts';
import { flagRules, taskFile } from '../flags/rules.ts';

/** How many teams are drawn on a chart. */
export const LEADERS = 10;

/** A longer history is thinned evenly. */
export const MAX_DATAPOINTS = 500;

/** In milliseconds since 1970. One that goes on has no end. */
export interface Pause {
  From: number;
  To?: number;
}

const award = z.object({ AwardId: z.string(), Points: z.number(), Reason: z.string(), Time: epochMs });
export type Award = z.infer<typeof award>;

export const roundOutcome = z.enum(['passed', 'failed', 'void']);
export type RoundOutcome = z.infer<typeof roundOutcome>;

export const roundCount = z.object({
  Passed: z.number(),
  Failed: z.number(),
  Void: z
    .number()
    .describe('Rounds that fell in a pause, or in an outage of the platform before any was judged'),
  Last: roundOutcome,
});
export type RoundCount = z.infer<typeof roundCount>;

export const submissionResult = z
  .enum(['solved', 'granted', 'checked', 'partial', 'incorrect', 'locked', 'shared', 'revoked'])
  .describe(
    "`shared` is another team's dynamic flag, `locked` the answer to a task that was not open, and `revoked` a solve that a manager took away",
  );

export const score = z.object({
  TeamId: z.string(),
  Name: z.string(),
  Rank: z
    .number()
    .optional()
    .describe('From 1. A hidden team has none, and under private scoring only managers are told'),
  Points: z.number(),
  TeamColor: z.string(),
  Datapoints: z
    .array(z.object({ x: epochMs, y: z.number() }))
    .describe('The total after each change of score'),
  Solves: z
    .array(z.object({ FlagId: z.string(), Points: z.number(), Time: epochMs }))
    .optional()
    .describe(
      "For managers, and for the caller's own team. A task scored by rounds is here from its first pass",
    ),
  Awards: z.array(award).optional().describe('Likewise, if it has any'),
  Hidden: z.boolean().optional().describe('For managers'),
});
export type Score = z.infer<typeof score>;

/** A flag as those who look for it see it. */
export const task = z.object({
  FlagId: z.string(),
  Name: z.string(),
  Value: z
    .number()
    .describe('After decay, and before hints. Under private scoring a participant gets it before decay'),
  Tags: z.array(z.string()),
  Submitted: z.boolean().describe("Whether the caller's team has solved it"),
  HasHint: z.boolean(),
  Hint: z.string().optional().describe('Once the team has asked for it'),
  Hints: z
    .array(z.object({ Cost: z.number(), Text: z.string().optional() }))
    .optional()
    .describe('All of them, the first included. Each has its text once the team has asked for it'),
  SolveCount: z.number().optional().describe('Under private scoring, for managers only'),
  Kind: flagRules.shape.Kind.optional().describe('Absent for `answer`'),
  Category: z.string().optional(),
  Description: z
    .string()
    .optional()
    .describe("Markdown. Not while it is locked, nor in a submission's reply"),
  Files: z.array(taskFile).optional().describe('Likewise'),
  LockedBy: z.array(z.string()).optional().describe('The prerequisites that the team has yet to solve'),
  Parts: z
    .object({ Found: z.number(), Needed: z.number() })
    .optional()
    .describe('If it needs all its answers'),
  Rounds: roundCount.optional(),
  MinimumValue: z.number().optional().describe('If its value decays'),
  FirstSolveBonus: z
    .number()
    .optional()
    .describe('While it is still to be had, or under private scoring always'),
});
export type Task = z.infer<typeof task>;

export const scoreboard = z.object({
  EventId: z.string(),
  EventName: z.string(),
  StartTime: epochMs,
  EndTime: epochMs,
  ...eventControl.shape,
  Scores: z
    .array(score.omit({ Solves: true, Awards: true, Hidden: true }))
    .describe(`Every team in rank order. Below the first ${LEADERS}, only the last datapoint is given`),
});
export type Scoreboard = z.infer<typeof scoreboard>;
