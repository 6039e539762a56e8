import { sql } from 'kysely';
import {
  type CheckResult,
  type CheckStatus,
  RECENT_ROUNDS,
} from '../../../contract/exercises/checks/results.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import { gathering } from '../scoring/announce.ts';
import type { Competitor } from '../scoring/competitor.ts';
import type { Contest } from '../scoring/contest.ts';
import { recordCheckSolve } from '../scoring/record.ts';
import type { ExerciseServices } from '../services.ts';
import type { Finding } from './probe.ts';

/** Only a team and the managers hear of its checks, so a freeze has nothing to hide here. */
export const announceChecks = gathering(({ changes }, { event, teamOfUser }, teams) =>
  changes.publish({ topic: 'checks', id: event.id }, (actor) => {
    const own = teamOfUser.get(actor.userId);
    return managesEvent(actor, event) || (own !== undefined && teams.has(own));
  }),
);

interface Look {
  contest: Contest;
  team: Competitor;
  flag: Flag;
  /** When it began. A slow look does not replace the outcome of a later one. */
  at: Date;
}

/** Stores the latest outcome, and says whether it solved the task. */
export async function takeFinding(services: ExerciseServices, look: Look, { outcome, reason }: Finding) {
  const { contest, team, flag, at } = look;
  const ids = { teamId: team.TeamId, flagId: flag.FlagId };
  // It selects, so that a team or a task that has just been deleted is passed over.
  await sql`
    insert into check_results (team_id, flag_id, outcome, reason, checked_at)
    select teams.id, flags.id, ${outcome}, ${reason}, ${at}
    from teams, flags where teams.id = ${ids.teamId} and flags.id = ${ids.flagId} for key share
    on conflict (team_id, flag_id) do update
    set outcome = excluded.outcome, reason = excluded.reason, checked_at = excluded.checked_at
    where check_results.checked_at <= excluded.checked_at`.execute(services.db);
  announceChecks(services, contest, team);
  return outcome === 'passed' && flag.Kind === 'check' && recordCheckSolve(services, contest.event.id, ids);
}

const RESULT = (reason: string) =>
  sql`json_build_object('Outcome', outcome, 'Reason', ${sql.ref(reason)}, 'Time', round(date_part('epoch', checked_at) * 1000))`;

/** Reads once for all these teams, and then gives each one's checks. Flags without one are left out. */
export async function checksOf(db: Db, teamIds: string[], flags: readonly Flag[]) {
  const checked = flags.filter(({ Check }) => Check);
  const rows = await db
    .selectFrom(['teams', 'flags'])
    .select([
      'teams.id as teamId',
      'flags.id as flagId',
      sql<CheckResult | null>`(
        select ${RESULT('reason')} from check_results where team_id = teams.id and flag_id = flags.id
      )`.as('latest'),
      sql<CheckResult[] | null>`(
        select json_agg(${RESULT('detail')} order by round) from (
          select * from round_results where team_id = teams.id and flag_id = flags.id
          order by round desc limit ${RECENT_ROUNDS}
        ) recent
      )`.as('rounds'),
    ])
    .where('teams.id', '=', anyOf(teamIds))
    .where('flags.id', '=', anyOf(checked.map(({ FlagId }) => FlagId)))
    .execute();
  const byKey = new Map(rows.map((row) => [`${row.teamId} ${row.flagId}`, row]));

  return (teamId: string) =>
    checked.map(({ FlagId, Check }): CheckStatus => {
      const { latest, rounds } = byKey.get(`${teamId} ${FlagId}`) ?? {};
      return { FlagId, Interval: Check?.Interval ?? 0, Latest: latest ?? undefined, Rounds: rounds ?? [] };
    });
}
