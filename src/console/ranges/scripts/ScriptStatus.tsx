import type { ScriptResult } from '../../../contract/ranges/systems/entities.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';

const tones: Record<ScriptResult, Tone> = {
  'not run': 'neutral',
  pending: 'info',
  running: 'warning',
  succeeded: 'success',
  failed: 'critical',
  interrupted: 'critical',
};

export const ScriptStatus = ({ result }: { result: ScriptResult }) => (
  <StatusBadge tone={tones[result]} busy={result === 'running'}>
    {result}
  </StatusBadge>
);
