import { ApiError } from '../../../contract/errors.ts';
import type { getEventHosts as endpoint } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { orderOf } from '../../library/templates/launch.ts';
import { holdTemplate } from '../../library/templates/versions.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import { chooseHost, presentChoices } from '../../ranges/launch/choice.ts';
import { assertGetsTools } from '../../ranges/launch/launch.ts';
import { assertWithinQuota, demandOf } from '../../ranges/model/limits.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { progressOf } from './progress.ts';

async function orderFor(db: Db, { templateId, templateVersion, organisationId }: EventRow) {
  return templateId
    ? orderOf(await holdTemplate(db, templateId, templateVersion), organisationId)
    : undefined;
}

/** Refuses a host that the event's template cannot run on. */
export async function assertCanHostEvent(services: ExerciseServices, db: Db, event: EventRow, host: string) {
  const order = await orderFor(db, event);
  if (!order) throw ApiError.onField('host', 'Choose a template first', 'wrong_state');
  await chooseHost(services, db, order, host).catch((error: unknown) => {
    throw error instanceof ApiError ? ApiError.onField('host', error.message, error.code) : error;
  });
}

export async function assertCanLaunchTeams(services: ExerciseServices, event: EventRow, teams: number) {
  const order = teams > 0 && (await orderFor(services.db, event));
  if (!order) return;
  const { provider, blueprint } = await chooseHost(services, services.db, order, event.rangeHost);
  assertGetsTools(provider, { ...blueprint, internet: event.rangeInternet });
  await assertWithinQuota(provider, demandOf(provider, blueprint, teams));
}

export const getEventHosts: Handler<typeof endpoint> = async (services, { event }) => {
  const order = await orderFor(services.db, event);
  if (!order) return { Hosts: [] };
  const toLaunch = (await progressOf(services.db, event.id)).filter(({ range }) => !range).length;
  const Warning = await assertCanLaunchTeams(services, event, toLaunch).then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof ApiError) return error.message;
      throw error;
    },
  );
  return { ...(await presentChoices(services, order)), Warning };
};

/** For events that had chosen one of these hosts, which are going. */
export async function sendEventsToUsualHost(tx: Tx, organisationId: string, names: string[]) {
  await tx
    .updateTable('events')
    .set({ rangeHost: null })
    .where('organisationId', '=', organisationId)
    .where('rangeHost', '=', anyOf(names))
    .execute();
}
