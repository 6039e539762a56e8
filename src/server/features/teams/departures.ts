// What becomes of people's places in events when their accounts are deleted.
import { ApiError } from '../../../contract/errors.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { changeAccess } from '../events/change.ts';
import { keepUnderName, leaveBehind } from './membership.ts';
import { publicName, withMembers } from './roster.ts';

/** The teams that these people are on. Read them while the accounts still exist. */
export async function placesOf(db: Db, userIds: string[]) {
  const theirs = db.selectFrom('teamMembers').select('teamId').where('userId', '=', anyOf(userIds));
  const teams = await db.selectFrom('teams').selectAll().where('id', 'in', theirs).execute();
  const individuals = (await withMembers(db, teams)).filter(({ Individual }) => Individual);
  const names = new Map(individuals.map((team) => [team.TeamId, publicName(team)]));
  return teams.map((team) => ({ team, individualName: names.get(team.id) }));
}

type Place = Awaited<ReturnType<typeof placesOf>>[number];

/** Call once the accounts are gone. An individual's team goes only if it has nothing and the event's result is not final. */
export async function vacate(services: Services, places: Place[]) {
  for (const eventId of new Set(places.map(({ team }) => team.eventId))) {
    await changeAccess(services, eventId, async (tx, { closesAt }) => {
      for (const { team, individualName } of places) {
        if (team.eventId !== eventId || individualName === undefined) continue;
        await (services.now() > closesAt ? keepUnderName : leaveBehind)(tx, team, individualName);
      }
    }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === 'event_not_found')) throw error;
    });
  }
}
