// A request stores what is wanted in one transaction, then nudges the engine. These are the tools for that.
import { sql, type UpdateObject } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { BOOTING, type SystemState } from '../../../contract/systems/states.ts';
import { audienceOfRange, rangeNotFound } from '../../access/range-access.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Services } from '../../platform/services.ts';
import { assertMayGoOnline } from '../containment/malware.ts';
import { assertMayRun } from '../containment/vm-only.ts';
import { openOperation } from '../operations/operations.ts';
import { noteActivity } from '../settings/activity.ts';
import { type FullSystem, systemsOf } from '../systems/queries.ts';

export function announceRange({ changes, db }: Pick<Services, 'changes' | 'db'>, rangeId: string) {
  changes.publishSoon({ topic: 'range', id: rangeId }, () => audienceOfRange(db, rangeId));
}

/** Call once a change to a range has committed. */
export function rangeChanged(services: Services, rangeId: string) {
  services.reconciler.nudge(rangeId);
  announceRange(services, rangeId);
}

/** Requests that change one range take turns on its row. */
export async function lockRange(tx: Tx, rangeId: string) {
  const range = await tx
    .selectFrom('ranges')
    .selectAll()
    .where('id', '=', rangeId)
    .forNoKeyUpdate()
    .executeTakeFirst();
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
  services: Services,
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
  await tx
    .updateTable('ranges')
    .set({ ...wanted, ...handedOver(operationId) })
    .where('id', '=', rangeId)
    .execute();
}

/** Every start is a new boot, so that a power-off from inside an earlier one no longer counts. */
export const freshBoot = { power: 'on', boot: sql<number>`boot + 1` } as const;
