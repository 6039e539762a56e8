// The way back from a stored range to a blueprint.
import type { Db } from '../../platform/database/database.ts';
import type { Blueprint, BlueprintSubnet } from '../../platform/database/tables/blueprint.ts';
import type { SnapshotContents } from '../../platform/database/tables/captures.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { appsOf, describeApp } from './apps.ts';
import { type FullSystem, scriptOf, subnetsOf } from './systems.ts';

/** Without their disks, which a capture names. */
export function describeSystems(systems: FullSystem[]): SnapshotContents['systems'] {
  return systems.map((system) => {
    const { id, name, hostname, attacker, imageId, os, type, diskGb, kernelAccess, credentials } = system;
    const script = scriptOf(system);
    const after = systems.filter((other) => script?.afterSystemIds.includes(other.id));
    return {
      id,
      name,
      hostname,
      attacker,
      kind: system.kind,
      imageId,
      os,
      type,
      diskGb,
      kernelAccess,
      credentials,
      playbooks: system.playbooks,
      addresses: system.interfaces.map(({ address }) => address),
      script: script && {
        type: script.type,
        source: script.source,
        ...(script.setup && { setup: script.setup, built: true }),
        repeatable: script.repeatable,
        after: after.map((other) => other.hostname),
      },
    };
  });
}

export const describeSubnets = async (db: Db, rangeId: string): Promise<BlueprintSubnet[]> =>
  (await subnetsOf(db, rangeId)).map(({ name, description, cidr, admin, inbound, outbound }) => ({
    name,
    description,
    cidr,
    admin,
    inbound,
    outbound,
  }));

export async function describeRange(
  db: Db,
  range: RangeRow,
  systems: SnapshotContents['systems'],
): Promise<Blueprint> {
  const { cidr, attackerInterface, domain, dnsServers, vpnDns, autoOffHours, internet } = range;
  return {
    cidr,
    attackerInterface,
    domain,
    dnsServers,
    vpnDns,
    autoOffHours,
    internet,
    sealedVariables: range.sealedVariables,
    sealedFillings: range.sealedFillings,
    variableNotes: range.variableNotes,
    subnets: await describeSubnets(db, range.id),
    systems: systems.map(({ id: _id, ...system }) => system),
    apps: (await appsOf(db, range.id)).map(describeApp),
  };
}
