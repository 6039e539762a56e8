import type { SystemState } from '../../../contract/ranges/systems/states.ts';
import type { Tone } from '../../ui/tone.ts';

export const toneOf = (state: SystemState) => tones[state] ?? 'info';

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
