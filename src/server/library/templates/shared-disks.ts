import { hostsToCopyTo } from '../../hosts/registry/hosts.ts';
import { regionOf } from '../../hosts/registry/names.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import { diskIdsOf } from '../../ranges/launch/placement.ts';
import { disksSeenFrom, isAbsentFrom } from '../../ranges/saved-disks/disk-copies.ts';
import type { RangeServices } from '../../ranges/services.ts';

type Outcome = { waiting: true } | { waiting?: false; host: string; failure?: string };

/**
 * A template on AWS is copied into its recipient's account, in the same region if they use it. A recipient
 * with no account gets the template at once, and its disks when they first launch it on AWS.
 */
export async function sendDisks(
  services: RangeServices,
  tx: Db,
  copy: TemplateRow,
  blueprint: Blueprint,
): Promise<Outcome> {
  const hosts = await hostsToCopyTo(services, tx, copy.host, copy.organisationId);
  const host = hosts.find((each) => regionOf(each) === regionOf(copy.host)) ?? hosts[0];
  if (!host) return { host: copy.host };

  const diskIds = diskIdsOf(blueprint);
  const absent = (await disksSeenFrom(tx, diskIds, host)).filter(isAbsentFrom(host));
  const failure = absent.find((disk) => disk.failure)?.failure ?? undefined;
  if (failure) {
    // The template says why. Sharing it again then starts afresh.
    await services.diskCopier.dropFailed(tx, diskIds, host);
    return { host, failure };
  }
  if (absent.length === 0) return { host };
  await services.diskCopier.want(tx, diskIds, host);
  return { waiting: true };
}
