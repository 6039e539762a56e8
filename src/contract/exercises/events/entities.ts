import { z } from 'zod';
import { epochMs } from '../../fields.ts';

export const CLEANUP_DELAYS = [
  { days: -1, label: 'Never' },
  { days: 0, label: 'Immediately after event' },
  { days: 7, label: 'One week after event' },
  { days: 14, label: 'Two weeks after event' },
] as const;
export const DEFAULT_CLEANUP_DELAY = 14;

/** The manager's list leaves out events that ended longer ago than this. */
export const RECENT_DAYS = 60;

export const eventControl = z.object({
  FreezeTime: epochMs.optional().describe('From then until the reveal, only managers see scores change'),
  Paused: z.boolean(),
  PauseTime: epochMs.optional().describe('Since when. A paused event does not end, whatever its `EndTime`'),
});
export type EventControl = z.infer<typeof eventControl>;

export const eventSummary = z.object({
  EventId: z.string(),
  Name: z.string(),
  Description: z.string(),
  StartTime: epochMs,
  EndTime: epochMs,
  Image: z.string().optional().describe("The picture's address"),
  PrivateScoring: z.boolean().describe('Participants see only their own scores. Always so in a course'),
  Course: z.boolean(),
  ...eventControl.shape,
});
export type EventSummary = z.infer<typeof eventSummary>;

export const team = z.object({
  TeamId: z.string(),
  Name: z.string(),
  TeamColor: z.string(),
  VpcId: z.string().optional().describe('Its range, if it has one'),
  Individual: z.boolean().describe("It has one member, and is named by that member's email"),
  Hidden: z.boolean().describe('It is kept off the standings'),
  Members: z.array(z.object({ UserId: z.string(), Email: z.string(), Name: z.string() })),
});
export type Team = z.infer<typeof team>;
