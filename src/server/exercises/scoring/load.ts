import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { RoundOutcome } from '../../../contract/exercises/scoring/entities.ts';
import { type Db, selectRow } from '../../platform/database/database.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { readFlags } from '../model/flags.ts';
import { withMembers } from '../model/roster.ts';
import type { ExerciseServices } from '../services.ts';
import { boardFrom } from './board.ts';
import { append } from './competitor.ts';
import { Contest } from './contest.ts';

export const teamIdsOf = (db: Db, eventId: string) =>
  db.selectFrom('teams').select('id').where('eventId', '=', eventId);

type PackedRound = [round: number, outcome: RoundOutcome, points: number, time: number];

/** A day's event has rounds by the hundred thousand, so they come as one row for each team and flag. */
export const roundsOf = (db: Db, eventId: string) =>
  db
    .selectFrom('roundResults')
    .select(['teamId', 'flagId'])
    .select(
      sql<string>`json_agg(
        json_build_array(round, outcome, points, round(date_part('epoch', checked_at) * 1000)) order by round
      )::text`.as('packed'),
    )
    .where('teamId', 'in', teamIdsOf(db, eventId))
    .groupBy(['teamId', 'flagId'])
    .execute()
    .then((rows) =>
      rows.map(({ packed, ...ids }) => ({ ...ids, rounds: JSON.parse(packed) as PackedRound[] })),
    );

export async function loadContest(db: Db, secrets: Secrets, eventId: string) {
  const event = await selectRow(db, 'events', eventId).executeTakeFirst();
  if (!event) return undefined;

  const teamIds = teamIdsOf(db, eventId);
  const [flagList, roster, solves, hints, values, found, awards, records, pinned] = await Promise.all([
    readFlags(db, secrets, eventId),
    db
      .selectFrom('teams')
      .selectAll()
      .where('eventId', '=', eventId)
      .execute()
      .then((rows) => withMembers(db, rows)),
    db
      .selectFrom('solves')
      .select(['teamId', 'flagId', 'solvedAt'])
      .where('teamId', 'in', teamIds)
      .orderBy('number')
      .execute(),
    db.selectFrom('revealedHints').selectAll().where('teamId', 'in', teamIds).execute(),
    db.selectFrom('teamFlags').selectAll().where('teamId', 'in', teamIds).execute(),
    db.selectFrom('foundAnswers').selectAll().where('teamId', 'in', teamIds).execute(),
    db.selectFrom('awards').selectAll().where('teamId', 'in', teamIds).orderBy('awardedAt').execute(),
    roundsOf(db, eventId),
    db
      .selectFrom('frozenBoards')
      .select('board')
      .where('eventId', '=', eventId)
      .where('frozenAt', '=', event.freezesAt)
      .executeTakeFirst(),
  ]);

  const contest = new Contest(event, flagList, roster);
  contest.pinned = pinned && boardFrom(pinned.board);
  contest.learnSolves(solves);
  for (const { teamId, flagId, position, cost, revealedAt } of hints) {
    const team = contest.teams.get(teamId);
    if (team) contest.learnHint(team, flagId, { position, cost, time: revealedAt.getTime() });
  }
  for (const { teamId, flagId, sealedValue } of values)
    contest.learnTeamValues(teamId, [[flagId, secrets.open(sealedValue)]]);
  for (const { teamId, flagId, sealedAnswer } of found) {
    const team = contest.teams.get(teamId);
    if (team) append(team.found, flagId, secrets.open(sealedAnswer));
  }
  for (const { id, teamId, points, reason, awardedAt } of awards) {
    const team = contest.teams.get(teamId);
    if (team)
      contest.learnAward(team, { AwardId: id, Points: points, Reason: reason, Time: awardedAt.getTime() });
  }
  for (const { teamId, flagId, rounds } of records) {
    for (const [round, outcome, points, time] of rounds)
      contest.learnRound({ teamId, flagId, round, outcome, points, checkedAt: new Date(time) });
  }
  return contest;
}

const newValue = () => `flag{${randomBytes(16).toString('hex')}}`;

/** A team's own value of each dynamic flag, by flag id. A value is made when first asked for, and never changes. */
export async function teamFlagValues(
  { db, secrets, contests }: Pick<ExerciseServices, 'db' | 'secrets' | 'contests'>,
  team: { id: string; eventId: string },
) {
  const flags = await db
    .selectFrom('flags')
    .select('id')
    .where('listId', '=', team.eventId)
    .where('sealedDynamicConfig', 'is not', null)
    .execute();
  if (flags.length === 0) return new Map<string, string>();

  const stored = await db
    .insertInto('teamFlags')
    .values(flags.map(({ id }) => ({ teamId: team.id, flagId: id, sealedValue: secrets.seal(newValue()) })))
    // Writing a stored value back is what makes its row come back too.
    .onConflict((conflict) =>
      conflict
        .columns(['teamId', 'flagId'])
        .doUpdateSet((row) => ({ sealedValue: row.ref('teamFlags.sealedValue') })),
    )
    .returning(['flagId', 'sealedValue'])
    .execute();
  const values = new Map(stored.map(({ flagId, sealedValue }) => [flagId, secrets.open(sealedValue)]));

  await contests.withContestLock(team.eventId, (contest) => contest?.learnTeamValues(team.id, values));
  return values;
}
