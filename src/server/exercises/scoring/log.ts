// The log of submissions, which is read from the tables that hold their outcomes.
import { sql } from 'kysely';
import type * as api from '../../../contract/exercises/scoring/control.ts';
import type { Db } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import type { Handler } from '../services.ts';

interface Entry {
  id: string;
  at: Date;
  teamId: string;
  userId: string | null;
  flagId: string | null;
  result: api.LoggedSubmission['Result'];
  text: string | null;
  ownerTeamId: string | null;
  revokedBy: string | null;
  revokedAt: Date | null;
}

interface Revocation {
  teamId: string;
  flagId: string;
  userId: string;
  at: Date;
}

const entries = sql<Entry>`(
  select 's' || number as id, solved_at as at, team_id, user_id, flag_id,
    case source when 'grant' then 'granted' when 'check' then 'checked' else 'solved' end as result,
    null as text, null as owner_team_id, null as revoked_by, null::timestamptz as revoked_at
  from solves
  union all select 'p' || id, found_at, team_id, user_id, flag_id, 'partial', null, null, null, null from found_answers
  union all select 'w' || id, guessed_at, team_id, user_id, flag_id, kind, text, owner_team_id, null, null
  from wrong_guesses
  union all select id, submitted_at, team_id, user_id, flag_id, result, null, null, revoked_by, revoked_at
  from revoked_submissions
)`;

/** Keeps in the log a team's solve of a flag, and its answers so far, which are about to be deleted. */
export const logRevocation = (tx: Db, { teamId, flagId, userId, at }: Revocation) =>
  sql`
    insert into revoked_submissions (id, team_id, flag_id, user_id, result, submitted_at, revoked_by, revoked_at)
    select id, team_id, flag_id, user_id, case result when 'partial' then result else 'revoked' end, at, ${userId}, ${at}
    from ${entries} as entry
    where team_id = ${teamId} and flag_id = ${flagId} and revoked_at is null
      and result in ('solved', 'granted', 'checked', 'partial')`.execute(tx);

export const submissionsOf = (db: Db, eventId: string) =>
  db
    .selectFrom(entries.as('entry'))
    .innerJoin('teams', 'teams.id', 'entry.teamId')
    .leftJoin('users', 'users.id', 'entry.userId')
    .leftJoin('flags', 'flags.id', 'entry.flagId')
    .leftJoin('teams as owner', 'owner.id', 'entry.ownerTeamId')
    .leftJoin('users as revoker', 'revoker.id', 'entry.revokedBy')
    .select(['entry.revokedAt', 'revoker.email as revokerEmail'])
    .select(['entry.id', 'entry.at', 'entry.teamId', 'entry.result', 'entry.text', 'users.email'])
    .select(['teams.name as teamName', 'flags.name as flagName', 'owner.name as ownerName'])
    .where('teams.eventId', '=', eventId)
    .orderBy('entry.at', 'desc')
    .orderBy('entry.id', 'desc');

type Row = Awaited<ReturnType<ReturnType<typeof submissionsOf>['executeTakeFirstOrThrow']>>;

export const presentSubmission = (row: Row): api.LoggedSubmission => ({
  Id: row.id,
  Time: row.at.getTime(),
  TeamId: row.teamId,
  TeamName: row.teamName,
  Email: row.email ?? undefined,
  Result: row.result,
  FlagName: row.flagName ?? undefined,
  Text: row.text || undefined,
  OwnerName: row.ownerName ?? undefined,
  RevokedAt: row.revokedAt?.getTime(),
  RevokedBy: row.revokerEmail ?? undefined,
});

export const listSubmissions: Handler<typeof api.listSubmissions> = async ({ db }, { event, input }) => {
  const ofTeams = submissionsOf(db, event.id).where('teams.name', 'ilike', containing(input.search));
  const matching = input.result ? ofTeams.where('entry.result', '=', input.result) : ofTeams;
  const { rows, pagination } = await pageOf(matching, input);
  return { Submissions: rows.map(presentSubmission), pagination };
};
