import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RetryButton } from '../lifecycle/RetryButton.tsx';

export function ScriptFailure({ range, system }: { range: Range; system: System }) {
  const script = system.LaunchScript;
  if (script?.Result !== 'failed' && script?.Result !== 'interrupted') return null;
  const title = `The launch script of ${system.Name} ${script.Result === 'failed' ? 'failed' : 'was interrupted'}`;
  return (
    <Notice tone="warning" title={title} action={<RetryButton range={range} system={system} />}>
      The system may be only partly set up.{' '}
      {range.abilities.canEdit && (
        <TextLink
          to="/labs/$vpcId/settings/launchoutput/$scriptId"
          params={{ vpcId: range.VpcId, scriptId: script.Id }}
          underline="always"
        >
          View output
        </TextLink>
      )}
    </Notice>
  );
}
