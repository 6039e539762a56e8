import type { launchRangeFile as endpoint, PlannedChange } from '../../../contract/range-files/endpoints.ts';
import type { Actor } from '../../access/actor.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { chooseHost } from '../hosting/choice.ts';
import { midSentence } from '../hosting/names.ts';
import { assertWithinQuota, demandOf } from '../hosting/quotas.ts';
import { insertRange } from '../ranges/blueprint.ts';
import { rangeChanged } from '../ranges/intent.ts';
import { assertHostHasRoom } from '../ranges/limits.ts';
import { presentParameters } from '../scripts/parameters.ts';
import { type Folder, sentFolder } from './folder.ts';
import { assertValuesGiven, type Plan, readRangeFile, sealedBaseOf, stockBlueprintOf } from './read.ts';
import { storeReadmes } from './readmes.ts';
import { type BuiltSystem, createResolver } from './resolve.ts';

/** The host is chosen by the built-in images that the file names. Its other images are then looked for there. */
export async function buildPlan(services: Services, folder: Folder, actor: Actor, plan: Plan, host?: string) {
  const offered = new Set(
    [...services.providers.values()].flatMap((each) => each.images().map(({ Id }) => Id)),
  );
  const stock = stockBlueprintOf(services.secrets, {
    ...plan,
    systems: plan.systems.filter(({ image }) => offered.has(image)),
  });
  // A type that the host lacks is the resolver's to report, with its line.
  const systems = stock.systems.map((system) => ({ ...system, type: 'small' }));
  const order = { organisationId: actor.organisationId, blueprint: { ...stock, systems } };
  const { provider } = await chooseHost(services, services.db, order, host);

  const resolver = await createResolver(services, folder, actor, provider);
  const built: BuiltSystem[] = [];
  for (const system of plan.systems) built.push(await resolver.build(await resolver.settle(system)));
  return {
    provider,
    built,
    blueprint: { ...sealedBaseOf(services.secrets, plan), systems: built.map(({ system }) => system) },
  };
}

const adding = (Kind: PlannedChange['Kind'], Name: string, ...Reasons: string[]): PlannedChange => ({
  Action: 'add',
  Kind,
  Name,
  Reasons,
});

export async function launchRangeFile(services: Services, { actor, input }: Call<typeof endpoint>) {
  const folder = await sentFolder(input, 'range');
  const plan = readRangeFile(folder, input.Variables);
  const { provider, built, blueprint } = await buildPlan(services, folder, actor, plan, input.Host);
  await assertWithinQuota(provider, demandOf(provider, blueprint));
  await assertHostHasRoom(provider, built.length);

  const [name, { description }] = [input.Name ?? plan.name, plan];
  const Changes = [
    adding('range', name, `${blueprint.cidr}, on ${midSentence(provider)}`),
    ...blueprint.subnets.map((subnet) => adding('subnet', subnet.name, subnet.cidr)),
    ...blueprint.systems.map(({ hostname, os, addresses }) =>
      adding('system', hostname, `${os} at ${addresses.join(' and ')}`),
    ),
    ...blueprint.apps.map((app) => adding('app', app.name, app.url)),
  ];
  const outcome = { Name: name, Parameters: presentParameters(services.secrets, blueprint), Changes };
  if (input.DryRun) return outcome;
  assertValuesGiven(plan);

  const { organisationId, userId } = actor;
  const putReadmes = await storeReadmes(services, plan.readmes);
  const started = await services.db.transaction().execute(async (tx) => {
    for (const { store } of built) await store?.(tx);
    const launch = { provider, organisationId, userId, name, description };
    const inserted = await insertRange(tx, services.secrets, launch, blueprint);
    await putReadmes(tx, inserted.VpcId);
    return inserted;
  });
  rangeChanged(services, started.VpcId);
  return { ...outcome, ...started };
}
