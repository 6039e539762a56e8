import { IconHistory } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { PlaybookJob } from '../../../contract/ranges/playbooks/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { Time } from '../../ui/Time.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from '../systems/current-system.ts';
import { PlaybookLink } from './columns.tsx';
import { JobAction, JobBadge, JobDuration, starterOf } from './JobParts.tsx';
import { jobsQuery } from './queries.ts';

function Actions({ job }: { job: PlaybookJob }) {
  const params = { vpcId: useRange().VpcId, instanceId: job.InstanceId, jobId: job.JobId };
  return (
    <>
      <ButtonLink
        to="/labs/$vpcId/systems/$instanceId/playbooks/history/$jobId"
        params={params}
        variant="default"
        size="xs"
      >
        Output
      </ButtonLink>
      <JobAction job={job} />
    </>
  );
}

const columns: Column<PlaybookJob>[] = [
  { header: 'Playbook', cell: (job) => <PlaybookLink id={job.PlaybookId}>{job.PlaybookName}</PlaybookLink> },
  { header: 'Status', cell: (job) => <JobBadge job={job} /> },
  { header: 'Created', cell: ({ CreatedAt }) => <Time at={CreatedAt} /> },
  { header: 'Started by', cell: starterOf },
  { header: 'Duration', kind: 'number', cell: (job) => <JobDuration job={job} /> },
  { header: 'Actions', kind: 'actions', cell: (job) => <Actions job={job} /> },
];

export function HistoryPage() {
  const list = useList();
  const options = jobsQuery(useRange().VpcId, useSystem().InstanceId, list.params);
  return (
    <Loaded
      query={useQuery({ ...options, placeholderData: keepPreviousData })}
      failure="An unexpected error occurred while loading Playbook History"
    >
      {({ Jobs, pagination }) => (
        <DataTable
          label="Playbook history"
          columns={columns}
          rows={Jobs}
          rowKey={({ JobId }) => JobId}
          paging={{ list, total: pagination.total }}
          empty={
            <EmptyState icon={IconHistory} title="No playbook has run here yet">
              Choose one in the catalog.
            </EmptyState>
          }
        />
      )}
    </Loaded>
  );
}
