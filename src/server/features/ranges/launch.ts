import { ApiError } from '../../../contract/errors.ts';
import type { getHostChoices } from '../../../contract/hosting.ts';
import type { launchRange as endpoint } from '../../../contract/ranges/endpoints.ts';
import { accessTemplateOrCopy } from '../../access/template-access.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { chooseHost, type Order } from '../hosting/choice.ts';
import { assertWithinQuota, demandOf } from '../hosting/quotas.ts';
import { storeReadmes } from '../range-files/readmes.ts';
import { launchTemplate, orderOf } from '../templates/launch.ts';
import { holdTemplate } from '../templates/versions.ts';
import { blankBlueprint } from './blank.ts';
import { insertRange } from './blueprint.ts';
import { rangeChanged } from './intent.ts';
import { introRange } from './intro.ts';
import { assertHostHasRoom } from './limits.ts';

type LaunchCall = Call<typeof endpoint>;

async function whatToLaunch({ secrets }: Services, input: LaunchCall['input']) {
  if (input.type === 'intro') {
    const intro = await introRange(secrets, input.Variables?.domain_name);
    return { ...intro, name: input.Name ?? intro.name, description: input.Description ?? intro.description };
  }
  if (!input.Name) throw ApiError.onField('Name', 'Range must have a name');
  return {
    name: input.Name,
    description: input.Description ?? '',
    readmes: {},
    blueprint: blankBlueprint(input),
  };
}

/** What a launch screen is about to launch, as far as the choice of a host depends on it. */
export async function orderToLaunch(
  { db, secrets }: Services,
  { actor, input }: Call<typeof getHostChoices>,
): Promise<Order> {
  const { organisationId } = actor;
  if (input.LabId) {
    const { id } = await accessTemplateOrCopy(db, actor, input.LabId);
    return orderOf(await holdTemplate(db, id), organisationId);
  }
  const blank = { Subnets: [{ name: 'Subnet', cidr: '10.10.0.0/24', admin: false }] };
  return {
    organisationId,
    blueprint: input.type ? (await introRange(secrets, 'range.test')).blueprint : blankBlueprint(blank),
  };
}

export async function launchRange(services: Services, call: LaunchCall) {
  const { actor, input } = call;
  if (input.LabId) return launchTemplate(services, call, input.LabId);
  const { organisationId, userId } = actor;
  const { blueprint: plan, readmes, ...details } = await whatToLaunch(services, input);
  const { provider, blueprint } = await chooseHost(
    services,
    services.db,
    { organisationId, blueprint: plan },
    input.Host,
  );
  await assertWithinQuota(provider, demandOf(provider, blueprint));
  await assertHostHasRoom(provider, blueprint.systems.length);

  const launch = { ...details, provider, organisationId, userId };
  const putReadmes = await storeReadmes(services, readmes);
  const started = await services.db.transaction().execute(async (tx) => {
    const inserted = await insertRange(tx, services.secrets, launch, blueprint);
    await putReadmes(tx, inserted.VpcId);
    return inserted;
  });
  rangeChanged(services, started.VpcId);
  return started;
}
