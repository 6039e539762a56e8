import { Group, Stack, Text } from '@mantine/core';
import { IconActivityHeartbeat, IconPlayerPlay, IconUsers } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { type listTeamChecks, tryCheck } from '../../../contract/exercises/checks/endpoints.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { useList } from '../../ui/list.ts';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { NamedColumns } from '../events/NamedColumns.tsx';
import { useEvent } from '../events/queries.ts';
import { OutcomeBadge, RoundStrip } from './Outcome.tsx';
import { Output } from './Output.tsx';
import { teamChecksQuery } from './queries.ts';

type Team = OutputOf<typeof listTeamChecks>['Teams'][number];

const showTrial = (title: string, result: OutputOf<typeof tryCheck>) =>
  openDialog({
    title,
    wide: true,
    content: () => (
      <Stack gap="sm">
        <Group gap="sm">
          <OutcomeBadge result={result} />
          <Text>{result.Reason}</Text>
        </Group>
        <Output text={result.Output} />
        <Text c="dimmed">A trial scores nothing, and the team is not told of it.</Text>
      </Stack>
    ),
  });

function CheckCell({ team, flag: { FlagId: flagId, Name } }: { team: Team; flag: Flag }) {
  const eventId = useEvent().EventId;
  const trial = useAction(tryCheck, {
    failure: 'Failed to run the check',
    onSuccess: (result) => showTrial(`${Name}: ${team.Name}`, result),
  });
  const { Latest, Rounds = [] } = team.Checks.find(({ FlagId }) => FlagId === flagId) ?? {};
  return (
    <Stack gap={4} py={4} align="flex-start">
      <Group gap="xs" wrap="nowrap">
        <OutcomeBadge result={Latest} />
        <IconButton
          label={`Try ${Name} on ${team.Name}`}
          icon={IconPlayerPlay}
          loading={trial.isPending}
          onClick={() => trial.mutate({ eventId, teamId: team.TeamId, flagId })}
        />
      </Group>
      <RoundStrip rounds={Rounds} />
      {Latest && Latest.Outcome !== 'passed' && (
        <Text c="dimmed" size="xs" maw="44ch" style={{ overflowWrap: 'anywhere' }}>
          {Latest.Reason}
        </Text>
      )}
    </Stack>
  );
}

export function ChecksPage() {
  const { EventId, Flags = [] } = useEvent();
  const list = useList();
  const query = useQuery({ ...teamChecksQuery(EventId, list.params), placeholderData: keepPreviousData });
  const checked = Flags.filter(({ Check }) => Check);
  if (checked.length === 0) {
    return (
      <Panel>
        <EmptyState icon={IconActivityHeartbeat} title="No checks yet">
          On the Flags tab, have a flag scored by a check of each team's range.
        </EmptyState>
      </Panel>
    );
  }

  const columns: Column<Team>[] = [
    {
      header: 'Team',
      cell: ({ Name }) => (
        <Text fw={500}>
          <bdi>{Name}</bdi>
        </Text>
      ),
    },
    ...checked.map((flag) => ({
      header: flag.Name,
      cell: (team: Team) => <CheckCell team={team} flag={flag} />,
    })),
  ];
  return (
    <Stack gap="sm">
      <Group>
        <SearchBox list={list} label="Search by team name" />
      </Group>
      <Loaded query={query} failure="Failed to load checks">
        {({ Teams, pagination }) => (
          <NamedColumns>
            <DataTable
              label="Checks"
              columns={columns}
              rows={Teams}
              rowKey={({ TeamId }) => TeamId}
              paging={{ list, total: pagination.total }}
              empty={
                <EmptyState icon={IconUsers} title="No teams yet">
                  Add some on the Participants tab.
                </EmptyState>
              }
            />
          </NamedColumns>
        )}
      </Loaded>
    </Stack>
  );
}
