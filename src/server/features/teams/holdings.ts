import { type SelectQueryBuilder, sql } from 'kysely';
import { ORIGINAL } from '../../../contract/snapshots/entities.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';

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
