import { Text, Title } from '@mantine/core';
import type { Report } from '../../../contract/exercises/scoring/report.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { roundsInWords } from '../scoring/wording.ts';
import { Matrix } from './Matrix.tsx';
import { Timeline } from './Timeline.tsx';
import classes from './Report.module.css';

type Team = Report['Teams'][number];
type Task = Report['Tasks'][number];

const duration = (ms: number | undefined) => (ms === undefined ? '–' : formatDuration(ms));

const teamColumns: Column<Team>[] = [
  { header: 'Rank', width: 56, cell: ({ Rank }) => Rank },
  { header: 'Team', cell: ({ Name }) => <bdi>{Name}</bdi> },
  { header: 'Solved', kind: 'number', cell: ({ Solved }) => Solved },
  { header: 'Hints', kind: 'number', cell: ({ Hints }) => Hints },
  { header: 'Wrong', kind: 'number', cell: ({ WrongSubmissions }) => WrongSubmissions },
  { header: 'Points', kind: 'number', cell: ({ Points }) => Points.toLocaleString() },
];

function taskColumns(teamCount: number | undefined): Column<Task>[] {
  const solving: Column<Task>[] =
    teamCount === undefined
      ? [{ header: 'Time to solve', kind: 'number', cell: ({ FastestMs }) => duration(FastestMs) }]
      : [
          { header: 'First', cell: ({ FirstTeam }) => <bdi>{FirstTeam ?? '–'}</bdi> },
          { header: 'Solved by', kind: 'number', cell: ({ Solves }) => `${Solves} of ${teamCount}` },
          { header: 'Fastest', kind: 'number', cell: ({ FastestMs }) => duration(FastestMs) },
          { header: 'Median', kind: 'number', cell: ({ MedianMs }) => duration(MedianMs) },
        ];
  return [
    {
      header: 'Task',
      cell: ({ Name, Category, Rounds }) => (
        <>
          <Text fw={500}>
            <bdi>{Name}</bdi>
          </Text>
          <Text c="dimmed" size="xs">
            <bdi>{[Category, Rounds && roundsInWords(Rounds)].filter(Boolean).join(' · ')}</bdi>
          </Text>
        </>
      ),
    },
    ...solving,
    { header: 'Hints', kind: 'number', cell: ({ Hints }) => Hints },
    { header: 'Points', kind: 'number', cell: ({ Value }) => Value.toLocaleString() },
  ];
}

/** The report of one team, or without `team` of the whole event. It is all of the page that prints. */
export function ReportView({ report, team }: { report: Report; team: Team | undefined }) {
  const { Teams, Tasks, Tactics } = report;
  const unsolved = Tasks.filter(({ Solves }) => Solves === 0);
  const total = (field: 'Hints' | 'WrongSubmissions') =>
    Teams.reduce((sum, each) => sum + each[field], 0).toLocaleString();
  return (
    <article aria-label="After-action report" className={classes.report}>
      <header>
        <Title order={2} className={classes.title}>
          After-action report:{' '}
          {team && (
            <>
              <bdi>{team.Name}</bdi> in{' '}
            </>
          )}
          <bdi>{report.EventName}</bdi>
        </Title>
        <Text c="dimmed">
          <Time at={report.StartTime} /> to <Time at={report.EndTime} />
        </Text>
      </header>
      <Facts>
        {team?.Rank && <Fact label="Rank">{team.Rank}</Fact>}
        {team ? (
          <Fact label="Points">{team.Points.toLocaleString()}</Fact>
        ) : (
          <Fact label="Teams">{Teams.length}</Fact>
        )}
        <Fact label="Tasks solved">
          {Tasks.length - unsolved.length} of {Tasks.length}
        </Fact>
        <Fact label="Hints used">{total('Hints')}</Fact>
        <Fact label="Wrong submissions">{total('WrongSubmissions')}</Fact>
      </Facts>
      {unsolved.length > 0 && (
        <Notice tone="neutral" title={team ? 'Not solved' : 'Nobody solved'}>
          {unsolved.map(({ FlagId, Name }, index) => (
            <span key={FlagId}>
              {index > 0 && ', '}
              <bdi>{Name}</bdi>
            </span>
          ))}
        </Notice>
      )}
      {!team && Teams.length > 0 && (
        <Panel title="Standings" flush>
          <Rows label="Standings" columns={teamColumns} rows={Teams} rowKey={({ TeamId }) => TeamId} />
        </Panel>
      )}
      {Tasks.length > 0 && (
        <Panel
          title="Tasks"
          description="Times count from when a task opened to a team, without pauses."
          flush
        >
          <Rows
            label="Tasks"
            columns={taskColumns(team ? undefined : Teams.length)}
            rows={Tasks}
            rowKey={({ FlagId }) => FlagId}
          />
        </Panel>
      )}
      {Tactics.length > 0 && <Matrix tactics={Tactics} />}
      {report.Timeline.length > 0 && <Timeline moments={report.Timeline} withTeams={!team} />}
    </article>
  );
}
