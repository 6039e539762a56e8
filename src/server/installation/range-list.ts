import * as api from '../../contract/ranges/lifecycle/endpoints.ts';
import { eventIdsOf } from '../exercises/events/lists.ts';
import { type ExerciseServices, handle, type Handler } from '../exercises/services.ts';
import { hostingReady } from '../hosts/registry/hosts.ts';
import { rangeAbilitiesOf } from '../platform/access/policy.ts';
import { visibleRanges } from '../platform/access/range-access.ts';
import { anyOf } from '../platform/database/database.ts';
import { containing, pageOf } from '../platform/database/paging.ts';
import type { Feature } from '../platform/http/routes.ts';
import { presentSummary, SUMMARY_COLUMNS } from '../ranges/lifecycle/present.ts';
import { resourcesOf } from '../ranges/model/limits.ts';

const listRanges: Handler<typeof api.listRanges> = async (services, { actor, input }) => {
  const { db } = services;
  const pattern = containing(input.search);
  const matching = visibleRanges(db, actor)
    .where((range) => range.or([range('name', 'ilike', pattern), range('description', 'ilike', pattern)]))
    .orderBy('ranges.createdAt', 'desc');
  // While an event launches there is a queue for the database, and queries that go together wait in it once.
  const [{ rows, pagination }, customerResources, events, AWS] = await Promise.all([
    pageOf(matching, input),
    resourcesOf(db, actor.organisationId),
    eventIdsOf(db, actor.userId),
    hostingReady(services, actor.organisationId),
  ]);
  const systems = await db
    .selectFrom('systems')
    .select(SUMMARY_COLUMNS)
    .where('rangeId', '=', anyOf(rows.map(({ id }) => id)))
    .execute();

  const labs = rows.map((range) => {
    const own = systems.filter(({ rangeId }) => rangeId === range.id);
    return { ...presentSummary(range, own, rangeAbilitiesOf(actor, range)), vpcId: range.id };
  });
  return { labs, pagination, events, customerResources, AWS };
};

export const rangeList: Feature<ExerciseServices> = { routes: [handle(api.listRanges, listRanges)] };
