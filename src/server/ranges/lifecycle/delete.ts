import type { Tx } from '../../platform/database/database.ts';
import { lockRange, rangeChanged, wantRange } from '../model/intent.ts';
import { DELETION_TITLES, openOperation } from '../model/operations.ts';
import type { RangeServices } from '../services.ts';

interface Request {
  rangeId: string;
  userId: string | null;
  force?: boolean;
}

/** Asking again is harmless: it gives the operation under way, or tries once more after a failure. */
async function wantDeleted(tx: Tx, { rangeId, userId, force }: Request) {
  const range = await lockRange(tx, rangeId);
  if (range.deletion && !range.failure && !force) return range.operationId;

  const operationId = await openOperation(tx, {
    range,
    userId,
    title: force ? DELETION_TITLES.forced : DELETION_TITLES.requested,
  });
  await wantRange({ tx, operationId }, rangeId, { deletion: force ? 'forced' : 'requested' });
  await tx
    .updateTable('systems')
    .set({ state: 'deleting', failure: null })
    .where('rangeId', '=', rangeId)
    .execute();
  return operationId;
}

export async function deleteRange(services: RangeServices, request: Request) {
  const OperationId = await services.db.transaction().execute((tx) => wantDeleted(tx, request));
  rangeChanged(services, request.rangeId);
  return { OperationId };
}
