// What becomes of people's places in events when their accounts are deleted.
import { ApiError } from '../../../contract/errors.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { TeamRow } from '../../platform/database/tables/events.ts';
import type { Services } from '../../platform/services.ts';
import { changeAccess } from '../events/change.ts';
import { deleteTeam, renameTeam, teamNamed } from './membership.ts';
import { publicName, withMembers } from './roster.ts';

/** Leaves room for a team's number within the longest name. */
const KEPT_NAME_LENGTH = 59;

/** The teams that these people are on. Read them while the accounts still exist. */
export async function placesOf(db: Db, userIds: string[]) {
  const theirs = db.selectFrom('teamMembers').select('teamId').where('userId', '=', anyOf(userIds));
  const teams = await db.selectFrom('teams').selectAll().where('id', 'in', theirs).execute();
  const individuals = (await withMembers(db, teams)).filter(({ Individual }) => Individual);
  const names = new Map(individuals.map((team) => [team.TeamId, publicName(team)]));
  return teams.map((team) => ({ team, individualName: names.get(team.id) }));
}

type Place = Awaited<ReturnType<typeof placesOf>>[number];

/** The team is named by an address, which must not take the place of the name that the scoreboard showed. */
async function keepResult(tx: Tx, team: TeamRow, shownAs: string) {
  const name = shownAs.slice(0, KEPT_NAME_LENGTH).toWellFormed();
  for (const candidate of [name, `${name} ${team.number}`]) {
    if (await teamNamed(tx, team.eventId, candidate)) continue;
    await renameTeam(tx, team, candidate);
    return;
  }
}

/** Call once the accounts are gone. An individual's team goes with them, unless the event's result is final. */
export async function vacate(services: Services, places: Place[]) {
  for (const eventId of new Set(places.map(({ team }) => team.eventId))) {
    await changeAccess(services, eventId, async (tx, { closesAt }) => {
      for (const { team, individualName } of places) {
        if (team.eventId !== eventId || individualName === undefined) continue;
        await (services.now() > closesAt ? keepResult(tx, team, individualName) : deleteTeam(tx, team));
      }
    }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === 'event_not_found')) throw error;
    });
  }
}
