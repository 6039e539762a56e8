// How scores come about other than by a submission.
import { type Insertable, sql } from 'kysely';
import { statusAt } from '../../../contract/exercises/events/states.ts';
import type { RoundOutcome } from '../../../contract/exercises/scoring/entities.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { scheduleOf } from '../model/events.ts';
import type { ExerciseServices } from '../services.ts';
import { announceScores } from './announce.ts';
import { changeScores } from './change.ts';
import { type Competitor, isLocked } from './competitor.ts';
import type { Contest } from './contest.ts';

interface TeamAndFlag {
  teamId: string;
  flagId: string;
}

export interface RoundResult extends TeamAndFlag {
  /** Rises with time. A team has one result for each flag and round: a second one is ignored. */
  round: number;
  /** `void` when the fault was ours. */
  outcome: RoundOutcome;
  /** Give all teams the same time for one round, or the order of probing decides their ties. */
  at: Date;
  /** Why it failed. */
  detail?: string;
}

export const pausedAt = ({ event }: Contest, at: Date) =>
  event.pauses.some(({ From, To = Infinity }) => From <= at.getTime() && at.getTime() < To);

/** The team and the flag, if the event was running and the task is open to that team. */
function openTask(contest: Contest, { teamId, flagId }: TeamAndFlag, at: Date) {
  const [team, flag] = [contest.teams.get(teamId), contest.flags.get(flagId)];
  const running = statusAt(scheduleOf(contest.event), at.getTime()) === 'Running';
  return running && team && flag && !flag.Hidden && !isLocked(team, flag) ? { team, flag } : undefined;
}

/** Stores a solve in the contest's turn, and says whether it is new. */
export async function addSolve(
  services: ExerciseServices,
  contest: Contest,
  team: Competitor,
  { flagId, source, userId }: { flagId: string; source: 'check' | 'grant'; userId?: string },
) {
  if (team.solves.has(flagId)) return false;
  const solve = { teamId: team.TeamId, flagId, solvedAt: contest.timeFor(services.now()) };
  await services.db
    .insertInto('solves')
    .values({ ...solve, source, userId })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  contest.learnSolves([solve]);
  announceScores(services, contest, team);
  return true;
}

/** Scores a task of the kind `check`, which has just passed. False if it had scored before, or cannot now. */
export const recordCheckSolve = (services: ExerciseServices, eventId: string, passed: TeamAndFlag) =>
  changeScores(services, eventId, async (contest) => {
    const now = services.now();
    const open = openTask(contest, passed, now);
    if (open?.flag.Kind !== 'check' || pausedAt(contest, now)) return false;
    return addSolve(services, contest, open.team, { flagId: passed.flagId, source: 'check' });
  });

/** Rivals go on scoring through a fault of ours, so the team is taken to have done as it did when last judged. */
function outcomeOf(team: Competitor, { flagId, outcome, detail = '' }: RoundResult) {
  const last = outcome === 'void' ? team.rounds.get(flagId)?.judged : undefined;
  return last
    ? { outcome: last.outcome, detail: `${detail}, so the last outcome stands` }
    : { outcome, detail };
}

const PAUSED = { outcome: 'void', detail: 'The event was paused' } as const;

/**
 * Stores results of tasks of the kind `rounds` in one commit, and says how many were new. A pass earns the flag's
 * present value. A round in a pause is void, and one outside the event or of a task that is not open is dropped.
 */
export const recordRounds = (services: ExerciseServices, eventId: string, results: readonly RoundResult[]) =>
  changeScores(services, eventId, async (contest) => {
    const rows = results.flatMap((result) => {
      const { at, round } = result;
      const open = openTask(contest, result, at);
      if (open?.flag.Kind !== 'rounds') return [];
      const { outcome, detail } = pausedAt(contest, at) ? PAUSED : outcomeOf(open.team, result);
      const points = outcome === 'passed' ? open.flag.Value : 0;
      // A team's service may answer with anything, and PostgreSQL takes neither a NUL nor half a character.
      const text = detail.slice(0, 1000).replaceAll(/[\0\p{Surrogate}]/gu, '\uFFFD');
      return [{ team_id: result.teamId, flag_id: result.flagId, round, outcome, points, detail: text, at }];
    });
    if (rows.length === 0) return 0;

    const { rows: stored } = await sql<Parameters<Contest['learnRound']>[0]>`
      insert into round_results (team_id, flag_id, round, outcome, points, detail, checked_at)
      select * from json_to_recordset(${JSON.stringify(rows)})
        as given (team_id text, flag_id text, round int, outcome text, points int, detail text, at timestamptz)
      where (select true from teams where id = team_id for key share)
        and (select true from flags where id = flag_id for key share)
      on conflict do nothing
      returning team_id, flag_id, round, outcome, points, checked_at`.execute(services.db);
    for (const row of stored) {
      contest.learnRound(row);
      const team = contest.teams.get(row.teamId);
      if (team) announceScores(services, contest, team);
    }
    return stored.length;
  });

/** Each names only those before it. */
const TABLES = [
  'teams',
  'teamMembers',
  'solves',
  'wrongGuesses',
  'foundAnswers',
  'awards',
  'revealedHints',
] as const;

/** A statement takes only so many parameters. */
const BATCH = 2000;

/** Gives an event that is being made the teams and the play that it had elsewhere. */
export async function insertHistory(
  tx: Tx,
  history: { [Table in (typeof TABLES)[number]]: Insertable<Tables[Table]>[] },
) {
  for (const table of TABLES)
    for (let at = 0; at < history[table].length; at += BATCH)
      await tx
        .insertInto(table)
        .values(history[table].slice(at, at + BATCH))
        .execute();
}
