import { Badge, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconPresentation, IconTrophy } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Award, Score, Task } from '../../../contract/exercises/scoring/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { type Column, DataTable, Rows } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { Panel } from '../../ui/Panel.tsx';
import { useEvent } from '../events/queries.ts';
import { ChartPanel } from './ChartPanel.tsx';
import { FreezeNotice } from './FreezeNotice.tsx';
import { ownScoresQuery } from './queries.ts';
import { SubmitFlag } from './SubmitFlag.tsx';
import { TaskTable } from './TaskTable.tsx';
import { TeamName } from './TeamName.tsx';
import { signed } from './wording.ts';

const awardColumns: Column<Award>[] = [
  { header: 'Awards and penalties', cell: ({ Reason }) => <bdi>{Reason}</bdi> },
  { header: 'Points', kind: 'number', cell: ({ Points }) => signed(Points) },
];

const OwnAwards = ({ awards }: { awards: Award[] | undefined }) =>
  awards && (
    <Panel flush>
      <Rows
        label="Awards and penalties"
        columns={awardColumns}
        rows={awards}
        rowKey={({ AwardId }) => AwardId}
      />
    </Panel>
  );

const dependsOnOthers = (task: Task) => task.MinimumValue !== undefined || task.FirstSolveBonus !== undefined;

export function ParticipantScoringPage() {
  const { EventId: eventId, TeamId, PrivateScoring } = useEvent();
  const list = useList();
  const query = useQuery({ ...ownScoresQuery(eventId, list.params), placeholderData: keepPreviousData });

  const rank: Column<Score> = { header: 'Rank', width: 56, cell: ({ Rank }) => Rank };
  const columns: Column<Score>[] = [
    ...(PrivateScoring ? [] : [rank]),
    {
      header: 'Team',
      cell: (score) => (
        <TeamName team={score}>
          {score.TeamId === TeamId && (
            <Badge variant="default" flex="none">
              You
            </Badge>
          )}
        </TeamName>
      ),
    },
    { header: 'Points', kind: 'number', cell: ({ Points }) => Points.toLocaleString() },
  ];
  const scoreboard = !PrivateScoring && (
    <ButtonLink
      to="/scoreboard/$eventId"
      params={{ eventId }}
      target="_blank"
      variant="default"
      size="xs"
      leftSection={<IconPresentation size={15} />}
    >
      Open scoreboard
    </ButtonLink>
  );

  return (
    <Stack>
      <SubmitFlag />
      <FreezeNotice />
      <Loaded query={query} failure="Failed to load scores">
        {({ Scores, Chart, Flags, pagination }) => (
          <>
            <ChartPanel scores={Chart} actions={scoreboard} />
            {/* By the room that it has, which a terminal beside it narrows. */}
            <SimpleGrid minColWidth="min(24rem, 100%)" autoFlow="auto-fit">
              <Stack gap="xs">
                <Title order={2}>Leaderboard</Title>
                <DataTable
                  label="Leaderboard"
                  columns={columns}
                  rows={Scores}
                  rowKey={(score) => score.TeamId}
                  paging={{ list, total: pagination.total }}
                  empty={<EmptyState icon={IconTrophy} title="No scores to show" />}
                />
                {PrivateScoring && Flags.some(dependsOnOthers) && (
                  <Text c="dimmed" size="xs">
                    Your points are shown before decay and first-solve bonuses, which would tell how others
                    are doing. Your managers see the final score.
                  </Text>
                )}
                <OwnAwards awards={Chart.find((score) => score.TeamId === TeamId)?.Awards} />
              </Stack>
              <Stack gap="xs">
                <Title order={2}>Flags</Title>
                <TaskTable label="Flags" tasks={Flags} />
              </Stack>
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Stack>
  );
}
