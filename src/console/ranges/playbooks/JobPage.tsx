import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { JobStatus } from '../../../contract/ranges/playbooks/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { JobAction, JobBadge, JobDuration, starterOf } from './JobParts.tsx';
import { Output } from './Listing.tsx';
import { jobQuery } from './queries.ts';

const whileSilent: Partial<Record<JobStatus, string>> = {
  Pending: 'Waiting for its turn.',
  Running: 'Starting Ansible.',
};

export function JobPage() {
  const { vpcId, jobId } = useParams({
    from: '/_app/labs/$vpcId/systems/$instanceId/playbooks/history/$jobId',
  });
  return (
    <Loaded query={useQuery(jobQuery(vpcId, jobId))} failure="Failed to load the run">
      {(job) => (
        <Panel title={job.PlaybookName} actions={<JobAction job={job} />}>
          <Stack>
            <Facts>
              <Fact label="Status">
                <JobBadge job={job} />
              </Fact>
              <Fact label="Duration">
                <JobDuration job={job} />
              </Fact>
              <Fact label="Created">
                <Time at={job.CreatedAt} />
              </Fact>
              <Fact label="Started by">{starterOf(job)}</Fact>
            </Facts>
            {job.Failure && <Notice tone="critical">{job.Failure}</Notice>}
            {job.Output.trim() ? (
              <Output text={job.Output} />
            ) : (
              <Text c="dimmed">{whileSilent[job.Status] ?? 'There is no output.'}</Text>
            )}
          </Stack>
        </Panel>
      )}
    </Loaded>
  );
}
