import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/operations/endpoints.ts';
import type { Actor } from '../../access/actor.ts';
import { manages, rangeAbilitiesOf } from '../../access/policy.ts';
import { visibleRanges } from '../../access/range-access.ts';
import type { Db } from '../../platform/database/database.ts';
import { pageOf } from '../../platform/database/paging.ts';
import { type Call, type Feature, handle } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { DELETION_TITLES, presentOperations, pruneOperations } from './operations.ts';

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

async function getOperation(services: Services, { actor, input }: Call<typeof api.getOperation>) {
  const { db, changes, traffic } = services;
  const notFound = new ApiError('not_found', 'could not find operation');
  const read = () =>
    db
      .selectFrom('operations')
      .selectAll()
      .where('id', '=', input.id)
      .executeTakeFirstOrThrow(() => notFound);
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
}

export const operations: Feature = {
  jobs: [pruneOperations],
  routes: [
    handle(api.getOperation, getOperation),

    handle(api.listOperations, async (services, { range, input }) => {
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
