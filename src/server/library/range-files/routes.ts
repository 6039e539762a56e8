import * as api from '../../../contract/library/range-files/endpoints.ts';
import { midSentence } from '../../hosts/registry/names.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { chooseHost } from '../../ranges/launch/choice.ts';
import { launch, placeRange } from '../../ranges/launch/launch.ts';
import { presentParameters } from '../../ranges/scripts/parameters.ts';
import { handle, type Handler, handleRaw, type RangeServices } from '../../ranges/services.ts';
import { applyRangeFile } from './apply.ts';
import { exportRange } from './export.ts';
import { type Folder, sentFolder } from './folder.ts';
import {
  assertValuesGiven,
  jsonSchemaOf,
  nameIn,
  type Plan,
  readRangeFile,
  sealedBaseOf,
  stockBlueprintOf,
} from './read.ts';
import { type BuiltSystem, createResolver } from './resolve.ts';

/** The host is chosen by the built-in images that the file names. Its other images are then looked for there. */
export async function buildPlan(
  services: RangeServices,
  folder: Folder,
  actor: Actor,
  plan: Plan,
  host?: string,
) {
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

const adding = (Kind: api.PlannedChange['Kind'], Name: string, ...Reasons: string[]): api.PlannedChange => ({
  Action: 'add',
  Kind,
  Name,
  Reasons,
});

const launchRangeFile: Handler<typeof api.launchRangeFile> = async (services, { actor, input }) => {
  const folder = await sentFolder(input, 'range');
  const plan = readRangeFile(folder, input.Variables);
  const { provider, built, blueprint } = await buildPlan(services, folder, actor, plan, input.Host);
  const order = { organisationId: actor.organisationId, blueprint, host: provider };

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
  if (input.DryRun) {
    await placeRange(services, order);
    return outcome;
  }
  assertValuesGiven(plan);
  const started = await launch(services, {
    ...order,
    userId: actor.userId,
    columns: { name, description },
    readmes: plan.readmes,
    async claim(tx) {
      for (const { store } of built) await store?.(tx);
    },
  });
  return { ...outcome, ...started };
};

export const rangeFiles: Feature<RangeServices> = {
  routes: [
    handle(api.launchRangeFile, launchRangeFile),

    handle(api.applyRangeFile, applyRangeFile),

    handle(api.readRangeName, async (_services, { input }) => ({
      Name: nameIn(await sentFolder(input, 'range')),
    })),

    handle(api.exportRangeFile, (services, { range }) => exportRange(services, range)),

    handleRaw(api.getFileSchema, async (_services, { input }, reply) =>
      reply.type('application/schema+json').send(JSON.stringify(jsonSchemaOf(input.file), undefined, 2)),
    ),
  ],
};
