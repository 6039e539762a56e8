import { Button, Checkbox, Group, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconFlag, IconTrophy } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { LEADERS, type Score, type Task } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatTime } from '../../ui/format.ts';
import { useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { NamedColumns } from '../events/NamedColumns.tsx';
import { useEvent } from '../events/queries.ts';
import { ChartPanel } from './ChartPanel.tsx';
import { ControlBar } from './ControlBar.tsx';
import { scoresQuery } from './queries.ts';
import { SharedFlagsNotice } from './SharedFlagsNotice.tsx';
import { SolveSwitch, TeamControls } from './TeamControls.tsx';
import { TeamName } from './TeamName.tsx';
import { Tick } from './Tick.tsx';

const SEARCH_DELAY_MS = 500;

/** The teams that the chart and the ticks are narrowed to, kept in the URL. */
function useSelection() {
  const { teams = [] } = useSearch({ from: '/_app/events/a/$eventId/scoring' });
  const navigate = useNavigate({ from: '/events/a/$eventId/scoring' });
  const set = (next: string[]) =>
    void navigate({
      search: (others) => ({ ...others, teams: next.length > 0 ? next : undefined }),
      replace: true,
      resetScroll: false,
    });
  return {
    teams,
    clear: () => set([]),
    toggle: (teamId: string) =>
      set(teams.includes(teamId) ? teams.filter((id) => id !== teamId) : [...teams, teamId]),
  };
}

/** It is solved from its first pass, which no click grants or revokes. */
function RoundsTick({ team, task }: { team: Score; task: Task }) {
  const solve = team.Solves?.find(({ FlagId }) => FlagId === task.FlagId);
  return (
    <Group gap={6} p={4} wrap="nowrap">
      <Tick solved={solve !== undefined} title={solve && formatTime(solve.Time)} />
      <Text c="dimmed" size="xs" textWrap="nowrap">
        {solve ? `${counted(solve.Points, 'point')} by round` : 'By round'}
      </Text>
    </Group>
  );
}

function TickTable({ tasks, teams }: { tasks: Task[]; teams: Score[] }) {
  const ticksOf = (team: Score): Column<Task> => ({
    header: team.Rank ? `${team.Rank}. ${team.Name}` : `${team.Name} (hidden)`,
    cell: (task) =>
      task.Kind === 'rounds' ? (
        <RoundsTick team={team} task={task} />
      ) : (
        <SolveSwitch team={team} task={task} />
      ),
  });
  const columns: Column<Task>[] = [
    {
      header: 'Name',
      cell: ({ Name }) => (
        <Text fw={500} miw="20ch">
          <bdi>{Name}</bdi>
        </Text>
      ),
    },
    { header: 'Points', kind: 'number', cell: ({ Value }) => Value.toLocaleString() },
    { header: 'Solves', kind: 'number', cell: ({ SolveCount }) => SolveCount },
    ...teams.map(ticksOf),
  ];
  return (
    <DataTable
      label="Flags"
      columns={columns}
      rows={tasks}
      rowKey={({ FlagId }) => FlagId}
      empty={<EmptyState icon={IconFlag} title="No flags yet" />}
    />
  );
}

export function AdminScoringPage() {
  const eventId = useEvent().EventId;
  const list = useList(LEADERS);
  const selection = useSelection();
  const narrowed = selection.teams.length > 0;
  const query = useQuery({ ...scoresQuery({ eventId, ...list.params }), placeholderData: keepPreviousData });
  const selected = useQuery({
    ...scoresQuery({ eventId, teamIds: selection.teams.join() }),
    enabled: narrowed,
    placeholderData: keepPreviousData,
  });
  const chosen = narrowed ? selected.data?.Chart : undefined;

  const columns: Column<Score>[] = [
    { header: 'Rank', width: 56, cell: ({ Rank }) => Rank ?? <Text c="dimmed">Hidden</Text> },
    {
      header: 'Team',
      cell: (score) => (
        <Checkbox
          size="xs"
          styles={{ body: { alignItems: 'center' }, label: { fontSize: 'inherit' } }}
          label={<TeamName team={score} />}
          checked={selection.teams.includes(score.TeamId)}
          onChange={() => selection.toggle(score.TeamId)}
        />
      ),
    },
    { header: 'Solved', kind: 'number', cell: ({ Solves = [] }) => Solves.length },
    { header: 'Points', kind: 'number', cell: ({ Points }) => Points.toLocaleString() },
    { header: 'Actions', kind: 'actions', width: 90, cell: (score) => <TeamControls team={score} /> },
  ];
  const filter = narrowed && (
    <>
      <Text c="dimmed">{counted(selection.teams.length, 'team')} selected</Text>
      <Button variant="default" size="xs" onClick={selection.clear}>
        Clear selection
      </Button>
    </>
  );

  return (
    <Loaded query={query} failure="Failed to load scores">
      {({ Scores, Chart, Flags, pagination }) => (
        <SimpleGrid cols={1}>
          <ControlBar />
          <SharedFlagsNotice />
          <ChartPanel scores={chosen ?? Chart} actions={filter} />
          <Stack gap="xs">
            <Group justify="space-between">
              <Title order={2}>Leaderboard</Title>
              <SearchBox list={list} label="Search by team name or email" delay={SEARCH_DELAY_MS} />
            </Group>
            <DataTable
              label="Leaderboard"
              columns={columns}
              rows={Scores}
              rowKey={({ TeamId }) => TeamId}
              paging={{ list, total: pagination.total }}
              empty={
                <EmptyState icon={IconTrophy} title="No teams yet">
                  Add some on the Participants tab.
                </EmptyState>
              }
            />
          </Stack>
          <Stack gap="xs">
            <Title order={2}>Flags</Title>
            <NamedColumns>
              <TickTable tasks={Flags} teams={chosen ?? Scores} />
            </NamedColumns>
          </Stack>
        </SimpleGrid>
      )}
    </Loaded>
  );
}
