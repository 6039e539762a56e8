// Brings back the systems that a full snapshot holds and its range no longer does.
import { ApiError } from '../../../contract/errors.ts';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { contains, firstFreeAddress, overlaps } from '../../../contract/ranges/network/addresses.ts';
import { suggestHostname, systemAddressProblem } from '../../../contract/ranges/network/validation.ts';
import { scriptOrderProblem } from '../../../contract/ranges/scripts/entities.ts';
import { assertMayHost, providerOf } from '../../hosts/registry/hosts.ts';
import { anyOf, updateRow } from '../../platform/database/database.ts';
import type { SnapshotContents } from '../../platform/database/tables/captures.ts';
import { insertPlannedSystems, insertScripts, insertSubnets } from '../launch/blueprint.ts';
import { type RangeChange, wantRange } from '../model/intent.ts';
import { assertHostHasRoom, assertWithinLimits } from '../model/limits.ts';
import { subnetsOf, systemsOf, takenAddresses } from '../model/systems.ts';
import type { StoredSnapshot } from '../saved-disks/snapshots.ts';
import type { RangeServices } from '../services.ts';

type Saved = SnapshotContents['systems'];

/** The range's subnets, with those that were deleted together with these systems. */
async function restoreSubnets(change: RangeChange, snapshot: StoredSnapshot, restored: Saved) {
  const { tx, range } = change;
  const present = await subnetsOf(tx, range.id);
  const homeless = restored
    .flatMap(({ addresses }) => addresses)
    .filter((address) => !present.some(({ cidr }) => contains(cidr, address)));
  const missing = snapshot.contents.subnets.filter(({ cidr }) =>
    homeless.some((address) => contains(cidr, address)),
  );
  if (missing.length === 0) return present;

  for (const subnet of missing) {
    const inTheWay = present.find(({ cidr }) => overlaps(cidr, subnet.cidr));
    if (inTheWay)
      throw new ApiError(
        'conflict',
        `The subnet ${subnet.name} cannot come back while ${inTheWay.name} overlaps it`,
      );
  }
  if (present.length + missing.length > MAX_SUBNETS)
    throw new ApiError('conflict', `${TOO_MANY_SUBNETS}. Delete some, so that the snapshot's can come back`);
  await wantRange(change, range.id);
  return [...present, ...(await insertSubnets(tx, range.id, missing))];
}

/** A system that stayed keeps a name or address that it has taken since, and the one that returns gives way. */
function avoidingClashes(
  restored: Saved,
  subnets: { cidr: string }[],
  taken: { hostnames: Set<string>; addresses: Set<string> },
) {
  const spokenFor = {
    hostnames: new Set([...taken.hostnames, ...restored.map(({ hostname }) => hostname.toLowerCase())]),
    addresses: new Set([...taken.addresses, ...restored.flatMap(({ addresses }) => addresses)]),
  };
  function usableAddress(address: string) {
    const cidr = subnets.find((subnet) => contains(subnet.cidr, address))?.cidr;
    if (cidr && !systemAddressProblem(address, cidr, taken.addresses)) return address;
    const other = cidr && firstFreeAddress(cidr, spokenFor.addresses);
    if (!other)
      throw new ApiError('conflict', `${address} is in use, and its subnet has no free address left`);
    spokenFor.addresses.add(other);
    return other;
  }
  function usableHostname(hostname: string) {
    if (!taken.hostnames.has(hostname.toLowerCase())) return hostname;
    const other = suggestHostname(hostname, spokenFor.hostnames);
    spokenFor.hostnames.add(other);
    return other;
  }
  return restored.map((system) => ({
    ...system,
    hostname: usableHostname(system.hostname),
    addresses: system.addresses.map(usableAddress),
  }));
}

/** A system's own `original` comes back with it, unless that disk has been collected meanwhile. */
async function restoreSources({ tx }: RangeChange, { contents }: StoredSnapshot, restored: Saved) {
  for (const { id } of restored) {
    const sourceDiskId = contents.sources?.[id];
    if (sourceDiskId === undefined) continue;
    const disk = tx.selectFrom('savedDisks').select('id').where('id', '=', sourceDiskId).forKeyShare();
    if (sourceDiskId === null || (await disk.executeTakeFirst()))
      await updateRow(tx, 'systems', id, { sourceDiskId });
  }
}

/** The order may have been turned round since. Scripts that wait for each other would never run. */
async function untangleScripts({ tx, range }: RangeChange, restored: Saved) {
  const order = new Map(
    (await systemsOf(tx, range.id)).map(({ id, scriptAfter }) => [id, scriptAfter ?? []]),
  );
  for (const { id } of restored.filter(({ script }) => script)) {
    const afterSystemIds = (order.get(id) ?? []).filter(
      (earlier) => !scriptOrderProblem(id, new Map(order).set(id, [earlier])),
    );
    order.set(id, afterSystemIds);
    await tx.updateTable('launchScripts').set({ afterSystemIds }).where('systemId', '=', id).execute();
  }
}

export async function restoreSystems(
  services: RangeServices,
  change: RangeChange,
  { snapshot, restored, userId }: { snapshot: StoredSnapshot; restored: Saved; userId: string | null },
) {
  const { tx, range, operationId } = change;
  const provider = providerOf(services, range.host);
  const present = await systemsOf(tx, range.id);
  // A system returns under its old id, which the range's other snapshots know it by.
  const going = present.find(({ id }) => restored.some((system) => system.id === id));
  if (going)
    throw new ApiError('wrong_state', `${going.name} is still being deleted. Revert when it is gone`);
  await assertMayHost(tx, range);
  const stopped = change.systems.every(({ power }) => power === 'off');
  if (!stopped) await assertHostHasRoom(provider, restored.length);

  const subnets = await restoreSubnets(change, snapshot, restored);
  const systems = avoidingClashes(restored, subnets, {
    hostnames: new Set(present.map(({ hostname }) => hostname.toLowerCase())),
    addresses: takenAddresses(range, present),
  });
  const origin = { rangeId: range.id, operationId, launchedBy: userId };
  await insertPlannedSystems(tx, services.secrets, { provider, origin, subnets }, systems);
  await insertScripts(tx, restored, snapshot.contents.systems, 'not run');
  await untangleScripts(change, restored);
  await restoreSources(change, snapshot, restored);
  if (!stopped) return assertWithinLimits(tx, range.organisationId);
  await tx
    .updateTable('systems')
    .set({ power: 'off', state: 'reverting' })
    .where('id', '=', anyOf(restored.map(({ id }) => id)))
    .execute();
}
