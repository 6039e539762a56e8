import { ApiError } from '../../../contract/errors.ts';
import type { getEventHosts as endpoint } from '../../../contract/team-ranges/endpoints.ts';
import type { Db } from '../../platform/database/database.ts';
import type { EventRow } from '../../platform/database/tables/events.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { chooseHost, type Order, presentChoices } from '../hosting/choice.ts';
import { assertWithinQuota, demandOf } from '../hosting/quotas.ts';
import { assertQuotaForTemplate, orderOf } from '../templates/launch.ts';
import { holdTemplate } from '../templates/versions.ts';
import { progressOf } from './progress.ts';

async function orderFor(db: Db, { templateId, templateVersion, organisationId }: EventRow) {
  return templateId
    ? orderOf(await holdTemplate(db, templateId, templateVersion), organisationId)
    : undefined;
}

/** Refuses a host that the event's template cannot run on. */
export async function assertCanHostEvent(services: Services, db: Db, event: EventRow, host: string) {
  const order = await orderFor(db, event);
  if (!order) throw ApiError.onField('host', 'Choose a template first', 'wrong_state');
  await chooseHost(services, db, order, host).catch((error: unknown) => {
    throw error instanceof ApiError ? ApiError.onField('host', error.message, error.code) : error;
  });
}

export async function assertQuotaForTeams(services: Services, event: EventRow, teams: number) {
  const { templateId, templateVersion: version, organisationId, rangeHost: region } = event;
  if (templateId && teams > 0)
    await assertQuotaForTemplate(services, { templateId, version, organisationId, region }, teams);
}

const NO_PACKAGES =
  'On AWS, stock images fetch their tools at the first boot. Let the ranges reach the Internet, or use a template made on AWS';

async function warningFor(services: Services, event: EventRow, order: Order) {
  const { provider, blueprint } = await chooseHost(services, services.db, order, event.rangeHost);
  const toLaunch = (await progressOf(services.db, event.id)).filter(({ range }) => !range).length;
  await assertWithinQuota(provider, demandOf(provider, blueprint, toLaunch));
  const fromStock = blueprint.systems.some(({ savedDiskId }) => !savedDiskId);
  return fromStock && !event.rangeInternet && services.aws.placeOf(provider.id) ? NO_PACKAGES : undefined;
}

export async function getEventHosts(services: Services, { event }: Call<typeof endpoint>) {
  const order = await orderFor(services.db, event);
  if (!order) return { Hosts: [] };
  const Warning = await warningFor(services, event, order).catch((error: unknown) => {
    if (error instanceof ApiError) return error.message;
    throw error;
  });
  return { ...(await presentChoices(services, order)), Warning };
}
