import type { System } from '../../../contract/systems/entities.ts';
import { isTransitional, type SystemState } from '../../../contract/systems/states.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';

const tones: Partial<Record<SystemState, Tone>> = {
  running: 'success',
  unreachable: 'critical',
  stopped: 'critical',
  'launch failed': 'critical',
  terminated: 'critical',
  paused: 'warning',
  stopping: 'warning',
  storing: 'warning',
  readonly: 'warning',
  snapshotting: 'warning',
  templating: 'warning',
  configuring: 'warning',
};

export const toneOf = (state: SystemState) => tones[state] ?? 'info';

export const SystemStatus = ({
  system: { State, LastChange },
}: {
  system: Pick<System, 'State' | 'LastChange'>;
}) => (
  <StatusBadge tone={toneOf(State)} busy={isTransitional(State)} since={LastChange}>
    {State}
  </StatusBadge>
);
