import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/lifecycle/endpoints.ts';
import { getOperation, listOperations } from '../../../contract/ranges/operations/endpoints.ts';
import { type Actor, manages, rangeAbilitiesOf } from '../../platform/access/policy.ts';
import { visibleRanges } from '../../platform/access/range-access.ts';
import { type Db, selectRow } from '../../platform/database/database.ts';
import { pageOf } from '../../platform/database/paging.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { DELETION_TITLES, presentOperations, pruneOperations } from '../model/operations.ts';
import { handle, type Handler, type RangeServices, schedule } from '../services.ts';
import { deleteRange } from './delete.ts';
import { retry, setPower } from './power.ts';

/** Hosts report what dies. This catches what they miss, and gives forced deletes another try. */
const sweepRanges = schedule('sweep-ranges', '*/5 * * * *', async ({ db, reconciler }) => {
  await db.updateTable('ranges').set({ failure: null }).where('deletion', '=', 'forced').execute();
  await reconciler.sweep();
});

/**
 * A deleted range has no permissions left, so its deletion is for whoever started it, and the rest for managers.
 * Starting anything else earns nothing: a participant starts resets, whose stages tell of every system.
 */
async function mayFollow(
  db: Db,
  actor: Actor,
  row: { rangeId: string; organisationId: string; title: string; startedBy: string | null },
) {
  const range = await visibleRanges(db, actor).where('ranges.id', '=', row.rangeId).executeTakeFirst();
  if (range) return rangeAbilitiesOf(actor, range).canView;
  const deleted = row.startedBy === actor.userId && Object.values(DELETION_TITLES).includes(row.title);
  return deleted || (manages(actor) && row.organisationId === actor.organisationId);
}

/** The usual ends wake a waiting call. The rare ones, such as a range that fails, are found by looking again. */
const LOOK_AGAIN_MS = 1000;

const awaitOperation: Handler<typeof getOperation> = async (services, { actor, input }) => {
  const { db, changes, traffic } = services;
  const notFound = new ApiError('not_found', 'could not find operation');
  const read = () => selectRow(db, 'operations', input.id).executeTakeFirstOrThrow(() => notFound);
  const deadline = Date.now() + input.wait * 1000;
  // Listening starts before each read, so that an end between the two is not missed.
  const listen = () =>
    changes.untilEnded(input.id, Math.ceil(Math.max(0, Math.min(LOOK_AGAIN_MS, deadline - Date.now()))));

  let ended = listen();
  let row = await read();
  if (!(await mayFollow(db, actor, row))) throw notFound;
  while (row.status === 'running' && Date.now() < deadline && !traffic.isStopping()) {
    await ended;
    ended = listen();
    row = await read();
  }
  const [operation] = await presentOperations(services, [row]);
  if (!operation) throw notFound;
  return operation;
};

export const ranges: Feature<RangeServices> = {
  jobs: [sweepRanges, pruneOperations],
  routes: [
    handle(api.setPower, (services, { actor, range, input }) =>
      setPower(services, { range, userId: actor.userId, systemIds: input.InstanceIds }, input.Power),
    ),

    handle(api.retryRange, (services, { actor, range, input }) =>
      retry(services, {
        range,
        userId: actor.userId,
        systemIds: input.InstanceId ? [input.InstanceId] : undefined,
      }),
    ),

    handle(api.getSshKey, ({ secrets }, { range, input }) => ({
      Key: input.Type === 'pem' ? secrets.open(range.sealedPrivateKey) : `${range.publicKey}\n`,
    })),

    handle(api.deleteRange, (services, { actor, range }) =>
      deleteRange(services, { rangeId: range.id, userId: actor.userId }),
    ),

    handle(api.forceDeleteRange, (services, { actor, input }) =>
      deleteRange(services, { rangeId: input.vpcId, userId: actor.userId, force: true }),
    ),

    handle(getOperation, awaitOperation),

    handle(listOperations, async (services, { range, input }) => {
      const newestFirst = services.db
        .selectFrom('operations')
        .selectAll()
        .where('rangeId', '=', range.id)
        .orderBy('startedAt', 'desc');
      const { rows, pagination } = await pageOf(newestFirst, input);
      return { Operations: await presentOperations(services, rows), pagination };
    }),
  ],
};
