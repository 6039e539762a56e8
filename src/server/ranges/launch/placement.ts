// What becomes of a blueprint on a host other than the one that it was made on.
import type { DiskPlacement } from '../../../contract/hosts/hosting.ts';
import type { SystemType } from '../../../contract/ranges/systems/entities.ts';
import type { Provider } from '../../../engine/provider.ts';
import { midSentence } from '../../hosts/registry/names.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Blueprint, BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import { disksSeenFrom, isAbsentFrom } from '../saved-disks/disk-copies.ts';
import type { RangeServices } from '../services.ts';

type Hosts = Pick<RangeServices, 'providers'>;

export type Placement =
  | { problem: string; disks?: undefined; copyFailure?: undefined }
  | { problem?: undefined; blueprint: Blueprint; disks: DiskPlacement; copyFailure?: string };

class CannotMove extends Error {}

export const diskIdsOf = ({ systems }: Blueprint) => systems.flatMap(({ savedDiskId }) => savedDiskId ?? []);

/** A host lists its types from the smallest up. */
const smallestType = ({ types }: Provider, { RAM, vCPU }: Pick<SystemType, 'RAM' | 'vCPU'>) =>
  types.find((type) => type.RAM >= RAM && type.vCPU >= vCPU);

/** The type itself, or for one of another host the smallest that is as large. */
export function nearestType({ providers }: Hosts, provider: Provider, type: string) {
  if (provider.types.some(({ Id }) => Id === type)) return type;
  const size = [...providers.values()].flatMap(({ types }) => types).find(({ Id }) => Id === type);
  return size && smallestType(provider, size)?.Id;
}

function typeOn(hosts: Hosts, provider: Provider, { name, type }: BlueprintSystem) {
  const match = nearestType(hosts, provider, type);
  if (!match)
    throw new CannotMove(`${name} is of the type ${type}, and ${midSentence(provider)} has none as large.`);
  return match;
}

function fromStockImage(provider: Provider, system: BlueprintSystem): BlueprintSystem {
  const image = provider.images().find(({ Id }) => Id === system.imageId);
  if (!image)
    throw new CannotMove(`${system.name} runs ${system.os}, which ${midSentence(provider)} has no image of.`);
  const { savedDiskId, credentials, ...rest } = system;
  return {
    ...rest,
    kind: image.Kind,
    os: image.Name,
    diskGb: Math.max(system.diskGb, image.DiskSize),
    // Its accounts were on the disk that stays behind, unless a script makes them again.
    credentials: savedDiskId && !system.script ? undefined : credentials,
  };
}

/** AMIs can be copied between accounts and regions. No disk crosses between other hosts. */
async function disksOn({ providers }: Hosts, db: Db, blueprint: Blueprint, host: string) {
  const absent = (await disksSeenFrom(db, diskIdsOf(blueprint), host)).filter(isAbsentFrom(host));
  const placed = (disks: DiskPlacement) => ({
    disks,
    copyFailure: absent.find(({ failure }) => failure)?.failure ?? undefined,
  });
  if (absent.length === 0) return placed('here');
  const hosts = [host, ...absent.map(({ home }) => home)];
  if (!hosts.every((each) => providers.get(each)?.capabilities.Amis)) return placed('rebuilt');
  return placed(absent.some(({ status }) => status === 'pending') ? 'copying' : 'to copy');
}

export async function placeOn(
  hosts: Hosts,
  db: Db,
  blueprint: Blueprint,
  provider: Provider,
): Promise<Placement> {
  const outcome = await disksOn(hosts, db, blueprint, provider.id);
  try {
    const systems = blueprint.systems.map((system) => ({
      ...(system.savedDiskId && outcome.disks !== 'rebuilt' ? system : fromStockImage(provider, system)),
      type: typeOn(hosts, provider, system),
    }));
    return { ...outcome, blueprint: { ...blueprint, systems } };
  } catch (error) {
    if (error instanceof CannotMove) return { problem: error.message };
    throw error;
  }
}
