import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RetryButton } from '../lifecycle/RetryButton.tsx';

export function PlaybookFailure({ range, system }: { range: Range; system: System }) {
  const { FailedPlaybook: failed, LaunchScript: script } = system;
  // A script that failed is the cause, and has a notice of its own.
  if (!failed || script?.Result === 'failed' || script?.Result === 'interrupted') return null;
  return (
    <Notice
      tone="warning"
      title={`The playbook ${failed.Name} failed at the launch of ${system.Name}`}
      action={<RetryButton range={range} system={system} />}
    >
      The system may be only partly set up.{' '}
      <TextLink
        to="/labs/$vpcId/systems/$instanceId/playbooks/history/$jobId"
        params={{ vpcId: range.VpcId, instanceId: system.InstanceId, jobId: failed.JobId }}
        underline="always"
      >
        View output
      </TextLink>
    </Notice>
  );
}
