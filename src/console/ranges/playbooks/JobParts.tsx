import { IconPlayerStop, IconRepeat } from '@tabler/icons-react';
import { useNavigate, useParams } from '@tanstack/react-router';
import { cancelPlaybookJob, repeatPlaybookJob } from '../../../contract/ranges/playbooks/endpoints.ts';
import {
  isUnfinished,
  type JobStatus,
  type PlaybookJob,
} from '../../../contract/ranges/playbooks/entities.ts';
import { playbookProblem } from '../../../contract/ranges/playbooks/states.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { formatDuration } from '../../ui/format.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from '../systems/current-system.ts';

interface Props {
  job: PlaybookJob;
}

const tones: Record<JobStatus, Tone> = {
  Pending: 'info',
  Running: 'info',
  Completed: 'success',
  Failed: 'critical',
};

export const JobBadge = ({ job: { Status } }: Props) => (
  <StatusBadge tone={tones[Status]} busy={isUnfinished(Status)}>
    {Status}
  </StatusBadge>
);

export function JobDuration({ job: { Duration, StartedAt } }: Props) {
  return useClock((now) => {
    if (StartedAt === undefined) return '–';
    return formatDuration(Duration === undefined ? now - StartedAt : Duration * 1000);
  });
}

export const starterOf = ({ AtLaunch, StartedBy }: PlaybookJob) =>
  StartedBy ?? (AtLaunch ? 'The launch' : 'Tiltyard');

/** For the `onSuccess` of a call that starts a job on the page's system. */
export function useOpenJob() {
  const params = useParams({ from: '/_app/labs/$vpcId/systems/$instanceId' });
  const navigate = useNavigate();
  return ({ JobId: jobId }: { JobId: string }) =>
    navigate({
      to: '/labs/$vpcId/systems/$instanceId/playbooks/history/$jobId',
      params: { ...params, jobId },
    });
}

/** Cancel while it is under way, and Run again afterwards. */
export function JobAction({ job }: Props) {
  const [range, system] = [useRange(), useSystem()];
  const input = { vpcId: range.VpcId, jobId: job.JobId };
  const cancel = useAction(cancelPlaybookJob, { failure: 'Failed to cancel playbook' });
  const repeat = useAction(repeatPlaybookJob, { failure: 'Failed to run playbook', onSuccess: useOpenJob() });
  if (isUnfinished(job.Status)) {
    return (
      <ActionButton
        size="xs"
        icon={IconPlayerStop}
        loading={cancel.isPending}
        onClick={() => cancel.mutate(input)}
      >
        Cancel run
      </ActionButton>
    );
  }

  const offered = system.Playbooks?.some(({ PlaybookId }) => PlaybookId === job.PlaybookId);
  return (
    <ActionButton
      size="xs"
      icon={IconRepeat}
      loading={repeat.isPending}
      disabledReason={
        offered ? playbookProblem(system, range.AdminBoxOn) : 'The playbook is not in the catalog'
      }
      onClick={() => repeat.mutate(input)}
    >
      Run again
    </ActionButton>
  );
}
