import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { Notice } from '../../ui/Notice.tsx';
import { RetryButton } from '../lifecycle/RetryButton.tsx';

export function LaunchFailure({ range, system }: { range: Range; system: System }) {
  if (system.State === 'terminated') {
    return (
      <Notice tone="critical" title={`${system.Name} was terminated`}>
        {system.Failure}. Start it{!system.AdminBox && ' for a new disk, or revert it to a snapshot'}.
      </Notice>
    );
  }
  return (
    system.State === 'launch failed' && (
      <Notice
        tone="critical"
        title={`${system.Name} failed to launch`}
        action={<RetryButton range={range} system={system} />}
      >
        {system.Failure}
      </Notice>
    )
  );
}
