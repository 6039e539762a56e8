import type { Problem } from '../../fields.ts';
import { DAY_MS } from '../../units.ts';

export interface Schedule {
  StartTime: number;
  EndTime: number;
  /** Since when it is paused. */
  PauseTime?: number;
}

export type EventStatus = 'Upcoming' | 'Running' | 'Ended';

/** A paused event does not end: it counts as running until it is resumed. */
export function statusAt({ StartTime, EndTime, PauseTime }: Schedule, now: number): EventStatus {
  if (now < StartTime) return 'Upcoming';
  return now > EndTime && PauseTime === undefined ? 'Ended' : 'Running';
}

/** The `TeamId` of a caller who is on no team. */
export const NO_TEAM = 'anon';

const closedBecause: Record<EventStatus, Problem> = {
  Upcoming: 'Event has not started.',
  Running: undefined,
  Ended: 'Event has ended.',
};

/** Why a flag cannot be submitted: the scoring screen's status line, and the server's refusal. */
export const whyNotSubmit = (schedule: Schedule, teamId: string, now: number): Problem =>
  teamId === NO_TEAM ? 'Not on a team.' : closedBecause[statusAt(schedule, now)];

/** The same, for what a pause stops too: flags, hints and checks. */
export const whyNotScore = (event: Schedule & { Paused: boolean }, teamId: string, now: number): Problem =>
  whyNotSubmit(event, teamId, now) ?? (event.Paused ? 'Event is paused.' : undefined);

export const whyNotPause = (schedule: Schedule, now: number): Problem =>
  closedBecause[statusAt(schedule, now)];

export const whyNotDelete = (schedule: Schedule, now: number): Problem =>
  statusAt(schedule, now) === 'Ended' ? 'Can not delete an event that has ended' : undefined;

export const scheduleProblem = ({ StartTime, EndTime }: Schedule): Problem =>
  EndTime > StartTime ? undefined : 'The end must be after the start';

/** Whether the teams' ranges are due to be deleted. A negative delay means never. */
export const isCleanupDue = (schedule: Schedule, delayDays: number, now: number) =>
  delayDays >= 0 && statusAt(schedule, now - delayDays * DAY_MS) === 'Ended';
