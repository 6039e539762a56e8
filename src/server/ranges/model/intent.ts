// A request stores what is wanted in one transaction, then nudges the engine. These are the tools for that.
import { sql, type UpdateObject } from 'kysely';
import { ApiError, type ErrorCode } from '../../../contract/errors.ts';
import type { Problem } from '../../../contract/fields.ts';
import { BOOTING, type SystemState } from '../../../contract/ranges/systems/states.ts';
import { audienceOfRange, rangeNotFound } from '../../platform/access/range-access.ts';
import { anyOf, type Db, selectRow, type Tx, updateRow } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { RangeServices } from '../services.ts';
import { noteActivity } from './activity.ts';
import { openOperation } from './operations.ts';
import { assertMayGoOnline, assertMayRun } from './restrictions.ts';
import { type FullSystem, systemsOf } from './systems.ts';

export function announceRange({ changes, db }: Pick<RangeServices, 'changes' | 'db'>, rangeId: string) {
  changes.publishSoon({ topic: 'range', id: rangeId }, () => audienceOfRange(db, rangeId));
}

/** Call once a change to a range has committed. */
export function rangeChanged(services: RangeServices, rangeId: string) {
  services.reconciler.nudge(rangeId);
  announceRange(services, rangeId);
}

/** Requests that change one range take turns on its row. */
export async function lockRange(tx: Tx, rangeId: string) {
  const range = await selectRow(tx, 'ranges', rangeId).forNoKeyUpdate().executeTakeFirst();
  if (!range || range.deletion === 'forced') throw rangeNotFound();
  return range;
}

export interface RangeChange {
  tx: Tx;
  operationId: string;
  /** As they are under the lock. */
  range: RangeRow;
  systems: FullSystem[];
}

interface Request {
  rangeId: string;
  title: string;
  /** Null when the product acts by itself. */
  userId: string | null;
}

/** Runs `apply` with the range locked and an operation opened for it. If it throws, nothing has happened. */
export async function changeRange(
  services: RangeServices,
  request: Request,
  apply: (change: RangeChange) => Promise<void>,
) {
  const OperationId = await services.db.transaction().execute(async (tx) => {
    const range = await lockRange(tx, request.rangeId);
    if (range.deletion) throw new ApiError('wrong_state', 'The range is being deleted');
    const operationId = await openOperation(tx, { ...request, range });
    await apply({ tx, operationId, range, systems: await systemsOf(tx, range.id) });
    await noteActivity(tx, [range.id], services.now());
    return operationId;
  });
  rangeChanged(services, request.rangeId);
  return { OperationId };
}

/** Hands a row to the engine under a new revision, which outdates whatever it was doing with it. */
export const handedOver = (operationId: string) => ({
  revision: sql<number>`revision + 1`,
  settled: false,
  failure: null,
  operationId,
  changedAt: sql<Date>`now()`,
});

interface Handover {
  tx: Db;
  operationId: string;
}

/** What a failed resize goes back to. In an update, the columns are still the old ones. */
const SIZE_BEFORE = sql<string>`coalesce(
  size_before, jsonb_build_object('type', type, 'ramGb', ram_gb, 'vcpu', vcpu, 'diskGb', disk_gb)
)`;

export async function wantSystems(
  { tx, operationId }: Handover,
  systems: { id: string }[],
  wanted: UpdateObject<Tables, 'systems'> & { state: SystemState },
) {
  const ids = anyOf(systems.map(({ id }) => id));
  const unfinished = tx
    .selectFrom('systems')
    .select('operationId')
    .where('id', '=', ids)
    .where('settled', '=', false);
  await tx
    .updateTable('operations')
    .set({ superseded: true })
    .where('id', 'in', unfinished)
    .where('id', '!=', operationId)
    .execute();
  await tx
    .updateTable('systems')
    .set({
      ...wanted,
      ...handedOver(operationId),
      ...(wanted.state === 'modifytype' && { sizeBefore: SIZE_BEFORE }),
    })
    .where('id', '=', ids)
    .execute();
  if (BOOTING.includes(wanted.state)) await assertMayRun(tx, systems);
}

/** For a change to the range's network, its subnets included. The operation lasts until the host has it. */
export async function wantRange(
  { tx, operationId }: Handover,
  rangeId: string,
  wanted: UpdateObject<Tables, 'ranges'> = {},
) {
  if (wanted.internet) await assertMayGoOnline(tx, rangeId);
  await updateRow(tx, 'ranges', rangeId, { ...wanted, ...handedOver(operationId) });
}

/** Every start is a new boot, so that a power-off from inside an earlier one no longer counts. */
export const freshBoot = { power: 'on', boot: sql<number>`boot + 1` } as const;

/** Turns one of the contract's reasons why an action is not allowed, if there is one, into the refusal. */
export function refuse(problem: Problem, code: ErrorCode = 'wrong_state') {
  if (problem) throw new ApiError(code, problem);
}

export async function noteConnection(services: RangeServices, rangeId: string, userId: string) {
  const { numInsertedOrUpdatedRows: first } = await services.db
    .insertInto('rangeConnections')
    .values({ rangeId, userId })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  if (first) announceRange(services, rangeId);
}
