import type { Problem } from '../../fields.ts';
import { type Schedule, whyNotSubmit } from '../events/states.ts';
import type { TeamRange, TeamRangeAction, TeamRangeState } from './entities.ts';

export const NO_TEMPLATE = 'This event has no template, and so no ranges';

const allowedStates: Record<TeamRangeAction, TeamRangeState[]> = {
  launch: ['Not launched', 'Stopping', 'Stopped', 'Failed'],
  stop: ['Queued', 'Launching', 'Planting flags', 'Ready', 'Failed'],
  reset: ['Planting flags', 'Ready', 'Stopped', 'Failed'],
  plant: ['Planting flags', 'Ready', 'Failed'],
  delete: ['Queued', 'Launching', 'Planting flags', 'Ready', 'Stopping', 'Stopped', 'Failed'],
};

/** Why a manager's action does not apply to a team now. An action on all teams passes over such a team. */
export function teamActionProblem(
  action: TeamRangeAction,
  { State, VpcId, Systems, Flags }: TeamRange,
): Problem {
  if (action === 'launch' && State === 'Ready' && Systems.Running < Systems.Total) return undefined;
  if (!allowedStates[action].includes(State)) return `The range is ${State.toLowerCase()}`;
  if (!VpcId && State === 'Failed' && action !== 'launch') return 'The range is not launched';
  return action === 'plant' && Flags.Failed === 0 ? 'No flag has failed' : undefined;
}

interface Participation extends Schedule {
  TeamId: string;
}

export const whyNotSelfLaunch = (event: Participation, allowed: boolean, now: number): Problem =>
  whyNotSubmit(event, event.TeamId, now) ??
  (allowed ? undefined : "The event's manager launches the ranges. Yours will appear here.");

export const whyNotSelfReset = (event: Participation, allowed: boolean, now: number): Problem =>
  whyNotSubmit(event, event.TeamId, now) ?? (allowed ? undefined : "Ask the event's manager for a reset");
