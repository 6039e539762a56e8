import { csvFile } from '../../../contract/csv.ts';
import type { LoggedSubmission } from '../../../contract/exercises/scoring/control.ts';
import type { Report } from '../../../contract/exercises/scoring/report.ts';

type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

function csvOf<Row>(rows: Row[], columns: Columns<Row>) {
  const data = rows.map((row) => Object.values(columns).map((cell) => cell(row)));
  return csvFile([Object.keys(columns), ...data]);
}

const instant = (epochMs: number) => new Date(epochMs).toISOString();
const seconds = (ms: number | undefined) => ms && Math.round(ms / 1000);

export const REPORT_CSV = {
  standings: ({ Teams }: Report) =>
    csvOf(Teams, {
      rank: (team) => team.Rank,
      team: (team) => team.Name,
      points: (team) => team.Points,
      solved: (team) => team.Solved,
      hints: (team) => team.Hints,
      wrong_submissions: (team) => team.WrongSubmissions,
    }),
  tasks: ({ Tasks }: Report) =>
    csvOf(Tasks, {
      task: (task) => task.Name,
      category: (task) => task.Category,
      points: (task) => task.Value,
      techniques: (task) => task.Tags.join(' '),
      solves: (task) => task.Solves,
      first_team: (task) => task.FirstTeam,
      fastest_seconds: (task) => seconds(task.FastestMs),
      median_seconds: (task) => seconds(task.MedianMs),
      hints: (task) => task.Hints,
      rounds_passed: (task) => task.Rounds?.Passed,
      rounds_failed: (task) => task.Rounds?.Failed,
      rounds_void: (task) => task.Rounds?.Void,
    }),
  timeline: ({ Timeline }: Report) =>
    csvOf(Timeline, {
      time: (moment) => instant(moment.Time),
      kind: (moment) => moment.Kind,
      team: (moment) => moment.TeamName,
      task: (moment) => moment.FlagName,
      points: (moment) => moment.Points,
      rounds: (moment) => moment.Rounds,
      reason: (moment) => moment.Reason,
    }),
};

export const submissionsCsv = (submissions: LoggedSubmission[]) =>
  csvOf(submissions, {
    time: (entry) => instant(entry.Time),
    team: (entry) => entry.TeamName,
    email: (entry) => entry.Email,
    result: (entry) => entry.Result,
    task: (entry) => entry.FlagName,
    text: (entry) => entry.Text,
    flag_of: (entry) => entry.OwnerName,
    revoked_at: (entry) => entry.RevokedAt && instant(entry.RevokedAt),
    revoked_by: (entry) => entry.RevokedBy,
  });
