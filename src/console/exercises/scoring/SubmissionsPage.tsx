import { Button, Code, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { IconListDetails } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import type { LoggedSubmission } from '../../../contract/exercises/scoring/control.ts';
import { submissionResult } from '../../../contract/exercises/scoring/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatMoment } from '../../ui/format.ts';
import { useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { useEvent } from '../events/queries.ts';
import { submissionsQuery } from './queries.ts';
import { SharedFlagsNotice } from './SharedFlagsNotice.tsx';

const RESULTS = {
  solved: { label: 'Solved', tone: 'success' },
  granted: { label: 'Granted', tone: 'success' },
  checked: { label: 'Check passed', tone: 'success' },
  partial: { label: 'One of several', tone: 'info' },
  incorrect: { label: 'Incorrect', tone: 'neutral' },
  locked: { label: 'Still locked', tone: 'warning' },
  shared: { label: "Another team's", tone: 'critical' },
  revoked: { label: 'Revoked', tone: 'warning' },
} as const;

function Subject({ entry: { Text: text, FlagName, Result, OwnerName } }: { entry: LoggedSubmission }) {
  if (text) return <Code style={{ overflowWrap: 'anywhere' }}>{text}</Code>;
  const task = FlagName ?? 'A deleted flag';
  return <bdi>{Result === 'shared' ? `${task}, planted for ${OwnerName ?? 'a deleted team'}` : task}</bdi>;
}

const Revocation = ({ entry: { RevokedAt, RevokedBy } }: { entry: LoggedSubmission }) =>
  RevokedAt && (
    <Text c="dimmed" size="xs">
      Revoked by <bdi>{RevokedBy ?? 'a manager'}</bdi>, {formatMoment(RevokedAt)}
    </Text>
  );

const columns: Column<LoggedSubmission>[] = [
  {
    header: 'Time',
    width: 180,
    cell: ({ Time }) => (
      <Text c="dimmed" textWrap="nowrap">
        {formatMoment(Time)}
      </Text>
    ),
  },
  {
    header: 'Team',
    cell: ({ TeamName }) => (
      <Text fw={500}>
        <bdi>{TeamName}</bdi>
      </Text>
    ),
  },
  {
    header: 'By',
    cell: ({ Email }) => (
      <Text c="dimmed">
        <bdi>{Email}</bdi>
      </Text>
    ),
  },
  {
    header: 'Result',
    cell: ({ Result }) => <StatusBadge tone={RESULTS[Result].tone}>{RESULTS[Result].label}</StatusBadge>,
  },
  {
    header: 'Submission',
    cell: (entry) => (
      <>
        <Subject entry={entry} />
        <Revocation entry={entry} />
      </>
    ),
  },
];

export function SubmissionsPage() {
  const eventId = useEvent().EventId;
  const list = useList();
  const { result } = useSearch({ from: '/_app/events/a/$eventId/submissions' });
  const navigate = useNavigate({ from: '/events/a/$eventId/submissions' });
  const query = useQuery({
    ...submissionsQuery({ eventId, result, ...list.params }),
    placeholderData: keepPreviousData,
  });
  const narrow = (to: string) =>
    void navigate({
      search: (others) => ({ ...others, page: undefined, result: submissionResult.safeParse(to).data }),
    });
  const showAll = result && (
    <Button variant="default" onClick={() => narrow('')}>
      Show every result
    </Button>
  );

  return (
    <Stack gap="sm">
      {result !== 'shared' && <SharedFlagsNotice />}
      <Group gap="xs">
        <SearchBox list={list} label="Search by team name" />
        <NativeSelect
          aria-label="Result"
          value={result ?? ''}
          data={[
            { value: '', label: 'Every result' },
            ...Object.entries(RESULTS).map(([value, { label }]) => ({ value, label })),
          ]}
          onChange={(event) => narrow(event.currentTarget.value)}
        />
      </Group>
      <Loaded query={query} failure="Failed to load submissions">
        {({ Submissions, pagination }) => (
          <DataTable
            label="Submissions"
            columns={columns}
            rows={Submissions}
            rowKey={({ Id }) => Id}
            paging={{ list, total: pagination.total }}
            empty={
              <EmptyState
                icon={IconListDetails}
                title={result ? 'None with this result' : 'No submissions yet'}
                action={showAll}
              />
            }
          />
        )}
      </Loaded>
    </Stack>
  );
}
