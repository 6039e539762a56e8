import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { firstFreeAddress } from '../../../contract/ranges/network/addresses.ts';
import {
  ADDRESS_IN_USE,
  hostnameProblem,
  suggestHostname,
  systemAddressProblem,
} from '../../../contract/ranges/network/validation.ts';
import * as api from '../../../contract/ranges/systems/endpoints.ts';
import { DEFAULT_DISK_GB, diskSizeProblem } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import { assertMayHost, readyProvider } from '../../hosts/registry/hosts.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { NewSystem } from '../../platform/database/tables/blueprint.ts';
import type { StoredApp } from '../../platform/database/tables/range-parts.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { customImageSource, insertAppsOfImage } from '../images/catalog.ts';
import { amiSource, referenceSource } from '../images/reference.ts';
import { hostImageSource, sizeOfType } from '../model/catalog.ts';
import { changeRange, type RangeChange } from '../model/intent.ts';
import { assertHostHasRoom, assertWithinLimits, assertWithinQuota } from '../model/limits.ts';
import { insertSystems, takenAddresses } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';

/** The address that was asked for, or the subnet's lowest free one. The range's lock keeps it free. */
export async function claimAddress(
  { tx, range, systems }: RangeChange,
  subnetId: string,
  wanted: string | undefined,
) {
  const subnet = await tx
    .selectFrom('subnets')
    .select('cidr')
    .where('rangeId', '=', range.id)
    .where('id', '=', subnetId)
    .executeTakeFirstOrThrow(() => ApiError.onField('SubnetId', 'This range has no such subnet'));

  const taken = takenAddresses(range, systems);
  const address = wanted || firstFreeAddress(subnet.cidr, taken);
  if (!address) throw ApiError.onField('SubnetId', 'This subnet has no free address left', 'conflict');
  const problem = systemAddressProblem(address, subnet.cidr, taken);
  rejectProblems({ IpAddress: problem }, problem === ADDRESS_IN_USE ? 'address_in_use' : 'invalid_input');
  return { subnetId, address };
}

export function claimHostname(others: { hostname: string }[], name: string, wanted: string | undefined) {
  const taken = new Set(others.map(({ hostname }) => hostname.toLowerCase()));
  if (!wanted) return suggestHostname(name, taken);
  rejectProblems({ Hostname: hostnameProblem(wanted) });
  if (!taken.has(wanted.toLowerCase())) return wanted;
  throw ApiError.onField('Hostname', 'Another system in this range has that hostname', 'conflict');
}

type AddCall = Call<typeof api.addSystem>;

interface Source {
  leastGb: number;
  columns: Pick<NewSystem, 'imageId' | 'os'> & Partial<NewSystem>;
  apps?: StoredApp[];
  /** Stores or holds what the columns refer to. */
  store?: (tx: Tx) => Promise<void>;
}

type Naming = Pick<AddCall, 'actor'> & { input: Pick<AddCall['input'], 'ImageId' | 'ImageAmi'> };

export async function sourceOf(
  services: RangeServices,
  provider: Provider,
  { actor, input }: Naming,
): Promise<Source> {
  if (input.ImageAmi && provider.capabilities.Amis)
    return amiSource(services, provider, actor, input.ImageAmi);
  if (input.ImageAmi) return referenceSource(provider, actor, input.ImageAmi);
  if (!input.ImageId) throw ApiError.onField('ImageId', api.NO_IMAGE);
  return (
    (await customImageSource(services.db, actor, provider.id, input.ImageId)) ??
    hostImageSource(provider, input.ImageId)
  );
}

export async function addSystem(services: RangeServices, call: AddCall) {
  const { actor, range, input } = call;
  if (range.locked) throw new ApiError('wrong_state', 'Systems cannot be added to a legacy range');
  await assertMayHost(services.db, range);
  const provider = readyProvider(services, range.host);
  const image = await sourceOf(services, provider, call);
  const size = sizeOfType(provider, input.Type);
  const diskGb = input.DiskSize ?? Math.max(DEFAULT_DISK_GB, image.leastGb);
  rejectProblems({ DiskSize: diskSizeProblem(diskGb, image.leastGb) });
  await assertHostHasRoom(provider, 1);
  await assertWithinQuota(provider, { ranges: 0, vcpu: size.vcpu });

  const id = newId('i');
  const request = { rangeId: range.id, userId: actor.userId, title: `Add ${input.Name}` };
  const started = await changeRange(services, request, async (change) => {
    const { tx, systems, operationId } = change;
    const place = await claimAddress(change, input.SubnetId, input.IpAddress);
    const hostname = claimHostname(systems, input.Name, input.Hostname);
    await image.store?.(tx);
    await insertSystems(tx, services.secrets, { rangeId: range.id, operationId, launchedBy: actor.userId }, [
      {
        id,
        name: input.Name,
        hostname,
        attacker: input.Attacker,
        ...image.columns,
        ...size,
        diskGb,
        interfaces: [place],
      },
    ]);
    await insertAppsOfImage(change, image.apps ?? [], { hostname, address: place.address });
    await assertWithinLimits(tx, range.organisationId);
  });
  return { ...started, InstanceId: id };
}
