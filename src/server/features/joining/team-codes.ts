// The event's code is shown to a whole room, so joining a team that exists takes a code of that team's own.
import { ApiError } from '../../../contract/errors.ts';
import type { getTeamCode as endpoint } from '../../../contract/events/joining.ts';
import { teamNotFound } from '../../access/team-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow, TeamRow } from '../../platform/database/tables/events.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { holdsAddress } from '../teams/roster.ts';
import { hashJoinCode, joinCodeColumns, newJoinCode } from './codes.ts';

export const teamWithCode = (db: Db, code: string) =>
  db.selectFrom('teams').selectAll().where('joinCodeHash', '=', hashJoinCode(code)).executeTakeFirst();

/** Why a team has no code. One that is named by an address is an individual's. */
export function whyNoTeamCode(event: EventRow, teamName: string) {
  if (!event.joinCodeHash) return 'This event has no join link, so only a manager can add members';
  return holdsAddress(teamName) ? 'Nobody can join an individual' : undefined;
}

/** It is made at the first asking. Of two who ask at once, both get the one that was stored. */
export async function codeOfTeam({ db, secrets }: Services, team: TeamRow, renew = false) {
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

export async function getTeamCode(services: Services, { event, team, input }: Call<typeof endpoint>) {
  const refusal = whyNoTeamCode(event, team.name);
  if (refusal) throw new ApiError('wrong_state', refusal);
  const TeamCode = await codeOfTeam(services, team, input.renew);
  return { TeamCode, TeamUrl: `${services.config.url}/join/${TeamCode}` };
}
