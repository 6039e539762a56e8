import type { RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import type { RangeState } from '../../../contract/ranges/lifecycle/states.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';

const tones: Partial<Record<RangeState, Tone>> = {
  Running: 'success',
  Stopped: 'critical',
  Failed: 'critical',
  Stopping: 'warning',
  'configuring systems': 'warning',
};
const RESTING: readonly RangeState[] = ['Running', 'Stopped', 'Failed'];

export const RangeStatus = ({ range: { State, LastChange } }: { range: RangeSummary }) => (
  <StatusBadge tone={tones[State] ?? 'info'} busy={!RESTING.includes(State)} since={LastChange}>
    {State}
  </StatusBadge>
);
