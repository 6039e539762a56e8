import { sql } from 'kysely';
import type { Progress } from '../../../contract/ranges/operations/entities.ts';
import type { Store } from '../../../engine/store.ts';
import type { Db } from '../../platform/database/database.ts';
import { announceRange } from '../model/intent.ts';
import { RETRY_TITLE } from '../model/operations.ts';
import type { RangeServices } from '../services.ts';

const NOW = sql<Date>`clock_timestamp()`;

/** Ends open operations, and with them any stage that a crash left open. */
export async function endOperations(
  db: Db,
  which: { rangeId: string; id?: string },
  outcome: { status: Progress; failure?: string },
) {
  await db
    .with('ended', (query) =>
      query
        .updateTable('operations')
        .set({ ...outcome, endedAt: NOW })
        .where((operation) => operation.and({ ...which, status: 'running' }))
        .returning('id'),
    )
    .updateTable('operationStages')
    .set({ status: 'cancelled', endedAt: NOW })
    .where('status', '=', 'running')
    .where('operationId', 'in', (query) => query.selectFrom('ended').select('ended.id'))
    .execute();
}

/** The operation goes on, and then ends as failed with this. */
export const noteFailure = (db: Db, operationId: string, failure: string) =>
  db
    .updateTable('operations')
    .set({ failure: sql<string>`concat_ws(E'\\n', failure, ${failure}::text)` })
    .where((operation) => operation.and({ id: operationId, status: 'running' }))
    .execute();

const failedCapturesOf = (db: Db, operationId: string) =>
  db
    .selectFrom('captures')
    .innerJoin('snapshots', 'snapshots.captureId', 'captures.id')
    .select(['name', 'failure'])
    .where((capture) => capture.and({ operationId, status: 'failed' }))
    .execute();

export function operationRecords(needs: Pick<RangeServices, 'db' | 'changes'>) {
  const { db, changes } = needs;
  const announce = (rangeId: string) => announceRange(needs, rangeId);
  return {
    async busyRangeIds() {
      const open = db.selectFrom('operations').select('rangeId').distinct().where('status', '=', 'running');
      return (await open.execute()).map(({ rangeId }) => rangeId);
    },

    async beginStage({ rangeId, ...where }, name) {
      const { id } = await db
        .insertInto('operationStages')
        .values({ ...where, name })
        .returning('id')
        .executeTakeFirstOrThrow();
      announce(rangeId);

      const stage = db.updateTable('operationStages').where('id', '=', id).where('status', '=', 'running');
      return {
        async update(log) {
          await stage.set({ log }).execute();
          announce(rangeId);
        },
        async end(status, log) {
          await stage.set({ status, log, endedAt: NOW }).execute();
          announce(rangeId);
        },
      };
    },

    async finishOperation(rangeId, id) {
      const rows = await db
        .selectFrom('operations')
        .leftJoin('systems', (join) =>
          join
            .onRef('systems.rangeId', '=', 'operations.rangeId')
            .onRef('systems.operationId', '=', 'operations.id'),
        )
        .select([
          'operations.superseded',
          'operations.title',
          'operations.failure as undone',
          'systems.name',
          'systems.failure',
        ])
        .where('operations.id', '=', id)
        .execute();
      const unplanted = await db
        .selectFrom('plantings')
        .innerJoin('flags', 'flags.id', 'plantings.flagId')
        .select(['name', 'failure'])
        .where((planting) => planting.and({ rangeId, operationId: id }))
        .execute();
      // A retry that had no system to mend was for the original alone.
      const forOriginal = rows[0]?.title === RETRY_TITLE && rows[0].name === null;
      const original = forOriginal ? await failedCapturesOf(db, id) : [];
      const failures = [...rows, ...unplanted, ...original].map(
        (row) => row.failure && `${row.name}: ${row.failure}`,
      );
      const failure = [rows[0]?.undone, ...failures].filter(Boolean).join('\n');
      const status = rows[0]?.superseded ? 'cancelled' : 'succeeded';
      await endOperations(db, { rangeId, id }, failure ? { status: 'failed', failure } : { status });
      changes.operationEnded(id);
      announce(rangeId);
    },
  } satisfies Partial<Store>;
}
