import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import type { Report } from '../../../contract/exercises/scoring/report.ts';
import type { Db } from '../../platform/database/database.ts';
import { scheduleOf } from '../model/events.ts';
import { achievedAt, type Competitor } from '../scoring/competitor.ts';
import type { Contest } from '../scoring/contest.ts';
import { teamIdsOf } from '../scoring/load.ts';
import { roundCountOf, type View, viewOf } from '../scoring/view.ts';
import type { ExerciseServices } from '../services.ts';
import { matrixOf, timelineOf } from './breakdowns.ts';

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function medianOf(sorted: number[]) {
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.length > 0 ? Math.round(sum(middle) / middle.length) : undefined;
}

/** How long the task had been open to the team by a time, leaving out pauses. */
function playedMs({ event }: Contest, team: Competitor, { Prerequisites }: Flag, time: number) {
  const opened = Math.max(event.startsAt.getTime(), ...Prerequisites.map((id) => achievedAt(team, id) ?? 0));
  const paused = event.pauses.map(({ From, To = time }) =>
    Math.max(0, Math.min(To, time) - Math.max(From, opened)),
  );
  return Math.max(0, time - opened - sum(paused));
}

function summarise(
  contest: Contest,
  view: View,
  flag: Flag,
  names: Map<Competitor, string>,
): Report['Tasks'][number] {
  const { FlagId, Name, Category, Tags } = flag;
  const teams = [...names.keys()];
  const solves = teams
    .flatMap((team) => {
      const time = achievedAt(team, FlagId);
      return time === undefined ? [] : [{ team, time }];
    })
    .sort((a, b) => a.time - b.time);
  const durations = solves.map(({ team, time }) => playedMs(contest, team, flag, time)).sort((a, b) => a - b);
  const rounds = (outcome: 'Passed' | 'Failed' | 'Void') =>
    sum(teams.map((team) => roundCountOf(team, FlagId)?.[outcome] ?? 0));
  return {
    FlagId,
    Name,
    Category,
    Tags,
    Value: view.worthOf(flag),
    Solves: solves.length,
    FirstTeam: solves[0] && names.get(solves[0].team),
    FastestMs: durations[0],
    MedianMs: medianOf(durations),
    Hints: sum(teams.map(({ hints }) => hints.get(FlagId)?.length ?? 0)),
    Rounds:
      flag.Kind === 'rounds'
        ? { Passed: rounds('Passed'), Failed: rounds('Failed'), Void: rounds('Void') }
        : undefined,
  };
}

async function wrongCounts(db: Db, eventId: string) {
  const rows = await db
    .selectFrom('wrongGuesses')
    .select(['teamId', sql<number>`count(*)::int`.as('count')])
    .where('teamId', 'in', teamIdsOf(db, eventId))
    .where('kind', '!=', 'locked')
    .groupBy('teamId')
    .execute();
  return new Map(rows.map(({ teamId, count }) => [teamId, count]));
}

/** For one team, or for all that are not hidden. It tells the true scores, so the caller minds a freeze. */
export async function reportOf(
  { db, now }: ExerciseServices,
  contest: Contest,
  admin: boolean,
  teamId?: string,
): Promise<Report> {
  const team = contest.teams.get(teamId ?? '');
  if (teamId && !team) throw new ApiError('not_found', 'could not find team');
  const view = viewOf(contest, { team, admin, now: now() });
  const scores = view
    .search('')
    .filter(({ brief, rank }) => (teamId ? brief.TeamId === teamId : rank !== undefined))
    .map(view.scoreOf);
  const rows = scores.flatMap((score) => {
    const competitor = contest.teams.get(score.TeamId);
    return competitor ? [{ score, competitor }] : [];
  });
  const names = new Map(rows.map(({ score, competitor }) => [competitor, score.Name]));

  const Tasks = contest.flagList.Flags.flatMap((flag) => {
    const summary = summarise(contest, view, flag, names);
    return flag.Hidden && summary.Solves === 0 ? [] : [summary];
  });
  const wrong = await wrongCounts(db, contest.event.id);
  return {
    EventName: contest.event.name,
    ...scheduleOf(contest.event),
    Teams: rows.map(({ score: { TeamId, Name, Rank, Points }, competitor }) => ({
      TeamId,
      Name,
      Rank,
      Points,
      Solved: Tasks.filter(({ FlagId }) => achievedAt(competitor, FlagId) !== undefined).length,
      Hints: [...competitor.hints.values()].flat().length,
      WrongSubmissions: wrong.get(TeamId) ?? 0,
    })),
    Tasks,
    Timeline: await timelineOf(db, contest, view, names),
    Tactics: await matrixOf(db, Tasks, names.size),
  };
}
