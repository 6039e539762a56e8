import { Group, Pagination, Stack, Text } from '@mantine/core';
import { IconRepeat } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { retryInject } from '../../../contract/exercises/injects/endpoints.ts';
import type { InjectRun, RunStatus } from '../../../contract/exercises/injects/entities.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';
import { Output } from '../checks/Output.tsx';
import { injectRunsQuery } from './queries.ts';

export const RUN_TONES: Record<RunStatus, Tone> = {
  done: 'success',
  running: 'info',
  waiting: 'neutral',
  failed: 'critical',
};

const columns: Column<InjectRun>[] = [
  {
    header: 'Team',
    cell: ({ TeamName }) => (
      <Text fw={500}>
        <bdi>{TeamName}</bdi>
      </Text>
    ),
  },
  {
    header: 'Status',
    width: 150,
    cell: ({ Status, Time }) => (
      <StatusBadge tone={RUN_TONES[Status]} busy={Status === 'running'} since={Time}>
        {Status}
      </StatusBadge>
    ),
  },
  {
    header: 'Details',
    width: '55%',
    cell: ({ Reason, Output: text }) => (
      <Stack gap={4}>
        {Reason && <Text>{Reason}</Text>}
        <Output text={text} />
      </Stack>
    ),
  },
];

/** How an inject's script or playbook went for each team. */
export function Runs({ eventId, injectId }: { eventId: string; injectId: string }) {
  const [page, setPage] = useState(1);
  const query = useQuery({ ...injectRunsQuery(eventId, injectId, page), placeholderData: keepPreviousData });
  const retry = useAction(retryInject, { failure: 'Failed to run the inject again' });
  return (
    <Loaded query={query} failure="Failed to load the teams">
      {({ Runs: rows, pagination }) => (
        <Stack gap="sm">
          <Rows label="Teams" columns={columns} rows={rows} rowKey={({ TeamId }) => TeamId} />
          <Group justify="flex-end">
            <Pagination
              mr="auto"
              size="sm"
              hideWithOnePage
              withControls={false}
              total={pagination.totalPages}
              value={page}
              onChange={setPage}
            />
            {rows.some(({ Status }) => Status === 'failed') && (
              <ActionButton
                icon={IconRepeat}
                loading={retry.isPending}
                onClick={() => retry.mutate({ eventId, injectId })}
              >
                Run again where it failed
              </ActionButton>
            )}
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}
