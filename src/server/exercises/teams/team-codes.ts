// The event's code is shown to a whole room, so joining a team that exists takes a code of that team's own.
import { ApiError } from '../../../contract/errors.ts';
import type { getTeamCode as endpoint } from '../../../contract/exercises/events/joining.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow, TeamRow } from '../../platform/database/tables/events.ts';
import { holdsAddress } from '../model/roster.ts';
import { hashJoinCode, joinCodeColumns, newJoinCode, teamNotFound } from '../model/teams.ts';
import type { ExerciseServices, Handler } from '../services.ts';

export const teamWithCode = (db: Db, code: string) =>
  db.selectFrom('teams').selectAll().where('joinCodeHash', '=', hashJoinCode(code)).executeTakeFirst();

/** Why a team has no code. One that is named by an address is an individual's. */
export function whyNoTeamCode(event: EventRow, teamName: string) {
  if (!event.joinCodeHash) return 'This event has no join link, so only a manager can add members';
  return holdsAddress(teamName) ? 'Nobody can join an individual' : undefined;
}

/** It is made at the first asking. Of two who ask at once, both get the one that was stored. */
export async function codeOfTeam({ db, secrets }: ExerciseServices, team: TeamRow, renew = false) {
  if (team.sealedJoinCode && !renew) return secrets.open(team.sealedJoinCode);
  await db
    .updateTable('teams')
    .set(joinCodeColumns(secrets, newJoinCode()))
    .where('id', '=', team.id)
    .$if(!renew, (update) => update.where('joinCodeHash', 'is', null))
    .execute();
  const stored = await db
    .selectFrom('teams')
    .select('sealedJoinCode')
    .where('id', '=', team.id)
    .executeTakeFirst();
  if (!stored?.sealedJoinCode) throw teamNotFound();
  return secrets.open(stored.sealedJoinCode);
}

export const getTeamCode: Handler<typeof endpoint> = async (services, { event, team, input }) => {
  const refusal = whyNoTeamCode(event, team.name);
  if (refusal) throw new ApiError('wrong_state', refusal);
  const TeamCode = await codeOfTeam(services, team, input.renew);
  return { TeamCode, TeamUrl: `${services.config.url}/join/${TeamCode}` };
};
