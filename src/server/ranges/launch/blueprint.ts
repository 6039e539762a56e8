import { contains, firstFreeAddress } from '../../../contract/ranges/network/addresses.ts';
import { suggestHostname } from '../../../contract/ranges/network/validation.ts';
import type { ScriptResult } from '../../../contract/ranges/systems/entities.ts';
import type { Provider } from '../../../engine/provider.ts';
import type { Tx } from '../../platform/database/database.ts';
import type {
  Blueprint,
  BlueprintSubnet,
  BlueprintSystem,
} from '../../platform/database/tables/blueprint.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { insertApps } from '../model/apps.ts';
import { sizeOfType } from '../model/catalog.ts';
import type { RangeChange } from '../model/intent.ts';
import { partsAtLaunch, runsScriptAtLaunch } from '../model/parts.ts';
import { insertSystems, type Origin, subnetsOf } from '../model/systems.ts';
import { queueLaunchPlaybooks } from '../playbooks/at-launch.ts';
import { insertOriginal } from '../saved-disks/original.ts';
import { retireSystems } from '../systems/change.ts';

export function adminBoxOf({ adminBox }: Provider, blueprint: Blueprint) {
  const subnet = blueprint.subnets.find(({ admin }) => admin);
  const taken = new Set([
    blueprint.attackerInterface,
    ...blueprint.systems.flatMap(({ addresses }) => addresses),
  ]);
  const address = subnet && firstFreeAddress(subnet.cidr, taken);
  if (!address) throw new Error('The blueprint has no room for an admin box');
  const { os, type } = adminBox;
  const name = 'Admin Box';
  const hostname = suggestHostname(
    name,
    new Set(blueprint.systems.map((system) => system.hostname.toLowerCase())),
  );
  const nothing = { imageId: '', diskGb: 0 };
  return {
    id: newId('i'),
    name,
    hostname,
    adminBox: true,
    attacker: false,
    os,
    type,
    ...nothing,
    addresses: [address],
  };
}

/** The part of a blueprint that goes into the range's own row. */
export function rangeColumnsOf(blueprint: Blueprint) {
  const {
    subnets: _subnets,
    systems: _systems,
    apps: _apps,
    sealedVariables = null,
    sealedFillings = null,
    variableNotes = {},
    vpnDns = {},
    ...plain
  } = blueprint;
  return {
    ...plain,
    sealedVariables,
    sealedFillings,
    variableNotes: JSON.stringify(variableNotes),
    vpnDns: JSON.stringify(vpnDns),
  };
}

type FormerSubnet = { id: string; cidr: string; version: number };

/** One that takes the place of a former subnet keeps its id, so that the host keeps its network. */
export async function insertSubnets(
  tx: Tx,
  rangeId: string,
  planned: BlueprintSubnet[],
  former: FormerSubnet[] = [],
) {
  const subnets = planned.map((subnet) => {
    const { id, version } = former.find(({ cidr }) => cidr === subnet.cidr) ?? {
      id: newId('subnet'),
      version: 0,
    };
    const [inbound, outbound] = [JSON.stringify(subnet.inbound), JSON.stringify(subnet.outbound)];
    return { ...subnet, id, rangeId, inbound, outbound, version: version + 1 };
  });
  await tx.insertInto('subnets').values(subnets).execute();
  return subnets;
}

type PlannedSystem = BlueprintSystem & { id: string; adminBox?: boolean };

interface Site {
  provider: Provider;
  origin: Origin;
  subnets: { id: string; cidr: string }[];
}

export function insertPlannedSystems(
  tx: Tx,
  secrets: Secrets,
  { provider, origin, subnets }: Site,
  systems: PlannedSystem[],
) {
  const interfaceAt = (address: string) => {
    const subnet = subnets.find(({ cidr }) => contains(cidr, address));
    if (!subnet) throw new Error(`The blueprint has no subnet for ${address}`);
    return { subnetId: subnet.id, address };
  };
  const rows = systems.map(({ addresses, script: _script, ...system }) => ({
    ...system,
    kind: system.kind ?? provider.images().find(({ Id }) => Id === system.imageId)?.Kind,
    ...(system.adminBox ? { ramGb: 0, vcpu: 0 } : sizeOfType(provider, system.type)),
    interfaces: addresses.map(interfaceAt),
  }));
  return insertSystems(tx, secrets, origin, rows);
}

/** `all` holds the systems that the scripts may wait for. */
export async function insertScripts(
  tx: Tx,
  systems: PlannedSystem[],
  all: PlannedSystem[],
  status: ScriptResult,
) {
  const scripts = systems.flatMap((system) => {
    const { id: systemId, script } = system;
    if (!script) return [];
    const { after, ...rest } = script;
    const afterSystemIds = all.filter(({ hostname }) => after.includes(hostname)).map(({ id }) => id);
    const state = {
      built: partsAtLaunch(system).built,
      status: runsScriptAtLaunch(system) ? status : ('not run' as const),
    };
    return { ...rest, ...state, id: newId('script'), systemId, afterSystemIds };
  });
  if (scripts.length > 0) await tx.insertInto('launchScripts').values(scripts).execute();
}

interface Filling {
  provider: Provider;
  range: { id: string; organisationId: string; host: string };
  operationId: string;
  userId: string | null;
  formerSubnets?: FormerSubnet[];
}

/** Gives a range that has none the subnets, systems, scripts and apps of a blueprint, and its `original`. */
export async function insertContents(tx: Tx, secrets: Secrets, filling: Filling, blueprint: Blueprint) {
  const { provider, range, operationId, userId, formerSubnets } = filling;
  const subnets = await insertSubnets(tx, range.id, blueprint.subnets, formerSubnets);
  const systems = blueprint.systems.map((system) => ({ ...system, id: newId('i') }));
  const origin = { rangeId: range.id, operationId, launchedBy: userId };
  await insertPlannedSystems(tx, secrets, { provider, origin, subnets }, [
    adminBoxOf(provider, blueprint),
    ...systems,
  ]);
  await insertScripts(tx, systems, systems, 'pending');
  await queueLaunchPlaybooks(tx, secrets, systems);
  await insertApps(tx, range.id, blueprint.apps ?? []);
  await insertOriginal({ tx, range, operationId }, { subnets: blueprint.subnets, systems });
}

/** Throws away all that a range holds, and gives it the contents of another blueprint. */
export async function replaceContents(
  change: RangeChange,
  secrets: Secrets,
  filling: Pick<Filling, 'provider' | 'userId'>,
  blueprint: Blueprint,
) {
  const { tx, range, systems, operationId } = change;
  const formerSubnets = await subnetsOf(tx, range.id);
  await retireSystems(
    change,
    systems.filter(({ adminBox }) => !adminBox),
  );
  await tx.deleteFrom('systems').where('rangeId', '=', range.id).where('adminBox', '=', true).execute();
  for (const table of ['snapshots', 'apps', 'subnets'] as const)
    await tx.deleteFrom(table).where('rangeId', '=', range.id).execute();
  await insertContents(tx, secrets, { ...filling, range, operationId, formerSubnets }, blueprint);
}
