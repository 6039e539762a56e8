import { ApiError } from '../../../contract/errors.ts';
import type { HostChoices } from '../../../contract/hosts/hosting.ts';
import { hourlyCost, roundCost } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import {
  assertMayHost,
  hostsFor,
  noSuchHost,
  presentHost,
  priceOf,
  readyProvider,
} from '../../hosts/registry/hosts.ts';
import { regionOf } from '../../hosts/registry/names.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import { containerProblem } from '../model/restrictions.ts';
import type { RangeServices } from '../services.ts';
import { adminBoxOf } from './blueprint.ts';
import { type Placement, placeOn } from './placement.ts';

export interface Order {
  organisationId: string;
  blueprint: Blueprint;
  /** The host that the blueprint was made on, which is preferred. */
  madeOn?: string;
}

type Option = {
  provider: Provider;
  ready: boolean;
  granted: boolean;
  placement: Placement;
  forbidden?: string;
};

/** A region, as the API names hosts. */
type Wanted = string | null | undefined;

const MUST_CHOOSE =
  "This template's disks are on a host that you cannot use. Choose a host, to rebuild it there from stock images";

const RANK = { here: 0, copying: 1, 'to copy': 2, rebuilt: 3 };

async function optionsFor(services: RangeServices, db: Db, { organisationId, blueprint }: Order) {
  const options: Option[] = [];
  for (const host of await hostsFor({ ...services, db }, organisationId)) {
    const placement = await placeOn(services, db, blueprint, host.provider);
    const forbidden =
      placement.problem === undefined
        ? await containerProblem(db, organisationId, placement.blueprint, host.provider)
        : undefined;
    options.push({ ...host, forbidden, placement: forbidden ? { problem: `${forbidden}.` } : placement });
  }
  return options;
}

/**
 * Never one that would lose the disks: that is for a person to choose. A template's own host keeps its place
 * while it is away, so that a passing fault does not send an event's ranges to where they are billed.
 */
function defaultOf(options: Option[], madeOn: string | undefined) {
  const ranked = options.flatMap((option) => {
    const { provider, placement, granted, ready } = option;
    if (!granted || placement.problem !== undefined || placement.disks === 'rebuilt') return [];
    return { option, rank: provider.id === madeOn ? -1 : RANK[placement.disks] + (ready ? 0 : 0.5) };
  });
  return ranked.toSorted((a, b) => a.rank - b.rank)[0]?.option;
}

function costOn(provider: Provider, blueprint: Blueprint) {
  const systems = [
    adminBoxOf(provider, blueprint),
    ...blueprint.systems.map((each) => ({ ...each, adminBox: false })),
  ];
  const costs = systems.map((system) => hourlyCost(priceOf(provider.types, system), system.diskGb));
  return costs.every((cost) => cost !== undefined)
    ? roundCost(costs.reduce((sum, cost) => sum + cost))
    : undefined;
}

export async function presentChoices(services: RangeServices, order: Order): Promise<HostChoices> {
  const options = (await optionsFor(services, services.db, order)).filter(({ granted }) => granted);
  const usual = defaultOf(options, order.madeOn);
  return {
    Default: usual && regionOf(usual.provider.id),
    Hosts: options.map(({ provider, ready, placement }) => {
      const host = presentHost(provider);
      if (!ready) return { ...host, Problem: 'It cannot host ranges now.' };
      if (placement.problem !== undefined) return { ...host, Problem: placement.problem };
      const { disks: Disks, copyFailure: CopyFailure, blueprint } = placement;
      return { ...host, Disks, CopyFailure, Cost: costOn(provider, blueprint) };
    }),
  };
}

/** Why no host of the organisation's would take this, if none would. One that is away for now still counts. */
export async function hostingProblem(services: RangeServices, order: Order) {
  const options = (await optionsFor(services, services.db, order)).filter(({ granted }) => granted);
  return options.every(({ placement }) => placement.problem) ? options[0]?.placement.problem : undefined;
}

async function optionFor(services: RangeServices, db: Db, order: Order, wanted: Wanted) {
  const options = await optionsFor(services, db, order);
  if (wanted) {
    const named = options.find(({ provider }) => regionOf(provider.id) === wanted);
    if (!named) throw noSuchHost(wanted);
    return named;
  }
  const usual = defaultOf(options, order.madeOn);
  if (usual) return usual;

  const granted = options.filter((option) => option.granted);
  if (granted.some(({ placement }) => placement.problem === undefined))
    throw ApiError.onField('Host', MUST_CHOOSE);
  // Any of these gives the reason why there is none.
  const nearest = granted[0] ?? options[0];
  if (!nearest) throw new ApiError('hosting_unavailable', 'No host is set up');
  return nearest;
}

/** The host that was asked for or the usual one, with the blueprint as it will be there. */
export async function chooseHost(services: RangeServices, db: Db, order: Order, wanted: Wanted) {
  const { provider, placement, forbidden } = await optionFor(services, db, order, wanted);
  await assertMayHost(db, { organisationId: order.organisationId, host: provider.id });
  if (forbidden) throw new ApiError('forbidden', forbidden);
  readyProvider(services, provider.id);
  if (placement.problem !== undefined) throw ApiError.onField('Host', placement.problem);
  return { provider, blueprint: placement.blueprint };
}
