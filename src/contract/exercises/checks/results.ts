import { z } from 'zod';
import { epochMs } from '../../fields.ts';
import { roundOutcome } from '../scoring/entities.ts';

/** How many of a team's rounds come with its latest outcome. */
export const RECENT_ROUNDS = 30;

export const checkResult = z.object({
  Outcome: roundOutcome.describe("`void`: it could not be judged, through no fault of the team's"),
  Reason: z.string(),
  Time: epochMs,
});
export type CheckResult = z.infer<typeof checkResult>;

/** How one task's check has gone for one team. */
export const checkStatus = z.object({
  FlagId: z.string(),
  Interval: z.number(),
  Latest: checkResult.optional().describe('Scheduled or asked for'),
  Rounds: z.array(checkResult).describe(`The last ${RECENT_ROUNDS}, oldest first`),
});
export type CheckStatus = z.infer<typeof checkStatus>;
