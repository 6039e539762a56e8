import type { Selectable } from 'kysely';
import { contains, firstFreeAddress } from '../../../contract/network/addresses.ts';
import type { FirewallRule } from '../../../contract/network/rules.ts';
import { suggestHostname } from '../../../contract/network/validation.ts';
import type { ScriptResult, ScriptType } from '../../../contract/systems/entities.ts';
import type { Provider } from '../../../engine/provider.ts';
import { generateSshKey } from '../../../engine/ssh-keys.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { StoredApp } from '../../platform/database/tables/apps.ts';
import type { VpnDns } from '../../platform/database/tables/settings.ts';
import type { RangeTeamColumns } from '../../platform/database/tables/team-ranges.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { insertApps } from '../apps/stored.ts';
import { assertMayHost } from '../hosting/hosts.ts';
import { openOperation } from '../operations/operations.ts';
import { queueLaunchPlaybooks } from '../playbooks/at-launch.ts';
import { partsAtLaunch, runsScriptAtLaunch } from '../scripts/parts.ts';
import { insertOriginal } from '../snapshots/original.ts';
import { sizeOfType } from '../systems/catalog.ts';
import { insertSystems, type NewSystem, type Origin } from '../systems/insert.ts';
import { assertWithinLimits } from './limits.ts';

export interface BlueprintSubnet {
  name: string;
  description?: string;
  cidr: string;
  admin: boolean;
  inbound: FirewallRule[];
  outbound: FirewallRule[];
}

export type BlueprintSystem = Omit<NewSystem, 'id' | 'adminBox' | 'ramGb' | 'vcpu' | 'interfaces'> & {
  /** Each lies in one of the subnets. */
  addresses: string[];
  /** `after` names systems by hostname. `scripts/parts.ts` explains `setup` and `built`. */
  script?: {
    type: ScriptType;
    source: string;
    setup?: string;
    built?: boolean;
    after: string[];
    repeatable?: boolean;
  };
};

/** A checked description of a range, with no ids and no keys. Every kind of launch makes one first. */
export interface Blueprint {
  cidr: string;
  attackerInterface: string;
  domain?: string;
  dnsServers?: string[];
  vpnDns?: VpnDns;
  autoOffHours?: number;
  internet?: boolean;
  locked?: boolean;
  sealedVariables?: string | null;
  sealedFillings?: string | null;
  variableNotes?: Record<string, string>;
  /** Exactly one is the admin subnet. */
  subnets: BlueprintSubnet[];
  /** Without the admin box. */
  systems: BlueprintSystem[];
  apps?: StoredApp[];
}

export interface Launch {
  provider: Provider;
  organisationId: string;
  /** Gets Editing on the range. Null when the product launches it. */
  userId: string | null;
  name: string;
  description: string;
  teamSim?: boolean;
  team?: Selectable<RangeTeamColumns>;
  templateId?: string;
  templateName?: string;
  templateVersion?: number;
}

export function adminBoxOf({ capabilities }: Provider, blueprint: Blueprint) {
  const subnet = blueprint.subnets.find(({ admin }) => admin);
  const taken = new Set([
    blueprint.attackerInterface,
    ...blueprint.systems.flatMap(({ addresses }) => addresses),
  ]);
  const address = subnet && firstFreeAddress(subnet.cidr, taken);
  if (!address) throw new Error('The blueprint has no room for an admin box');
  const { os, type } = capabilities.adminBox;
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

/** Stores a new range with fresh ids and keys. Call `rangeChanged` once the transaction has committed. */
export async function insertRange(tx: Tx, secrets: Secrets, launch: Launch, blueprint: Blueprint) {
  const { provider, userId, team, ...details } = launch;
  await assertMayHost(tx, { organisationId: details.organisationId, host: provider.id });
  const range = { ...details, id: newId('vpc'), host: provider.id };
  const operationId = await openOperation(tx, { range, title: 'Launch', userId });

  const { publicKey, privateKey } = generateSshKey();
  await tx
    .insertInto('ranges')
    .values({
      ...range,
      ...team,
      ...rangeColumnsOf(blueprint),
      publicKey,
      sealedPrivateKey: secrets.seal(privateKey),
      operationId,
      launchedBy: userId,
    })
    .execute();
  if (userId)
    await tx
      .insertInto('rangePermissions')
      .values({ rangeId: range.id, userId, permission: 'edit' })
      .execute();

  await insertContents(tx, secrets, { provider, range, operationId, userId }, blueprint);
  await assertWithinLimits(tx, details.organisationId);
  return { VpcId: range.id, OperationId: operationId };
}
