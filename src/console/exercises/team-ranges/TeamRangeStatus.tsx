import type { TeamRangeState } from '../../../contract/exercises/team-ranges/entities.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';

/** In the order of the progress bar. */
export const STATE_LOOKS: Record<TeamRangeState, { tone: Tone; busy?: boolean }> = {
  Ready: { tone: 'success' },
  'Planting flags': { tone: 'info', busy: true },
  Launching: { tone: 'info', busy: true },
  Failed: { tone: 'critical' },
  Stopping: { tone: 'warning', busy: true },
  Stopped: { tone: 'warning' },
  Deleting: { tone: 'warning', busy: true },
  Queued: { tone: 'neutral', busy: true },
  'Not launched': { tone: 'neutral' },
};

export const TeamRangeStatus = ({ state }: { state: TeamRangeState }) => (
  <StatusBadge {...STATE_LOOKS[state]}>{state}</StatusBadge>
);
