import { type SelectQueryBuilder, sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { publicName, withMembers } from '../model/roster.ts';
import { keepUnderName, leaveBehind } from '../model/teams.ts';
import { changeAccess } from '../scoring/change.ts';
import type { ExerciseServices } from '../services.ts';

/** The teams that these people are on. Read them while the accounts still exist. */
export async function placesOf(db: Db, userIds: string[]) {
  const teamIds = db.selectFrom('teamMembers').select('teamId').where('userId', '=', anyOf(userIds));
  const teams = await db.selectFrom('teams').selectAll().where('id', 'in', teamIds).execute();
  const individuals = (await withMembers(db, teams)).filter(({ Individual }) => Individual);
  const names = new Map(individuals.map((team) => [team.TeamId, publicName(team)]));
  return teams.map((team) => ({ team, individualName: names.get(team.id) }));
}

type Place = Awaited<ReturnType<typeof placesOf>>[number];

/** Call once the accounts are gone. An individual's team goes only if it has nothing and the event's result is not final. */
export async function vacate(services: ExerciseServices, places: Place[]) {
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

async function countOf<Table extends keyof Tables>(rows: SelectQueryBuilder<Tables, Table, object>) {
  const { count } = await rows
    .select(sql<number>`count(*)::int`.as('count'))
    .$castTo<{ count: number }>()
    .executeTakeFirstOrThrow();
  return count;
}

/** What an event's teams have, or one of them. Confirmations are written from it. */
export async function holdingsOf(db: Db, eventId: string, teamId?: string) {
  const teams = db.selectFrom('teams').where((team) => team.and({ eventId, id: teamId }));
  const teamIds = teams.select('teams.id');
  const ranges = db.selectFrom('ranges').where('teamId', 'in', teamIds).where('deletion', 'is', null);
  const snapshots = db.selectFrom('snapshots').where('rangeId', 'in', ranges.select('ranges.id'));
  return {
    Teams: await countOf(teams),
    Solves: await countOf(db.selectFrom('solves').where('teamId', 'in', teamIds)),
    Awards: await countOf(db.selectFrom('awards').where('teamId', 'in', teamIds)),
    Rounds: await countOf(
      db.selectFrom('roundResults').where('teamId', 'in', teamIds).where('outcome', '=', 'passed'),
    ),
    Ranges: await countOf(ranges),
    Snapshots: await countOf(snapshots.where('snapshots.id', '!=', ORIGINAL)),
  };
}
