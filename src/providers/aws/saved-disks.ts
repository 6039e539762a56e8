// A saved disk is an AMI and its snapshots. They carry no range's tag, so they outlive the range.
import { CreateImageCommand } from '@aws-sdk/client-ec2';
import { GIGABYTE, MINUTE_MS } from '../../contract/units.ts';
import { HostUnavailableError } from '../../engine/provider.ts';
import type { Ec2 } from './api.ts';
import { atRest, findInstance } from './instances.ts';
import { removeAll } from './removal.ts';
import { images, OF_A_DISK, snapshots } from './resources.ts';
import { findOrCreate, type Site } from './site.ts';
import { nameOf, ownedBy, taggedAs } from './tags.ts';

type Account = Pick<Site, 'ec2' | 'options' | 'log'>;

const SAVE_LIMIT_MS = 12 * 60 * MINUTE_MS;

const ownerOf = ({ options }: Pick<Site, 'options'>, disk: string) => ({
  installation: options.installationId,
  disk,
});

export const findSavedDisk = async (account: Pick<Site, 'ec2' | 'options'>, diskId: string) =>
  (await images.list(account.ec2, ownedBy(ownerOf(account, diskId))))[0];

/** Waits for all, so that nothing is still being made when the caller cleans up after a failure. */
async function allOf<T>(promises: Promise<T>[]) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

export async function removeDisks(account: Account, diskIds: string[]) {
  await allOf(
    diskIds.map((diskId) => removeAll(account.ec2, OF_A_DISK, ownerOf(account, diskId), account.log)),
  );
}

async function bytesOf(ec2: Ec2, owner: ReturnType<typeof ownerOf>) {
  const found = await snapshots.list(ec2, ownedBy(owner));
  return found.reduce(
    (sum, each) => sum + (each.FullSnapshotSizeInBytes ?? (each.VolumeSize ?? 0) * GIGABYTE),
    0,
  );
}

async function saveDisk(
  site: Site,
  system: string,
  diskId: string,
  flush: (systemId: string) => Promise<void>,
) {
  const { ec2, log } = site;
  const owner = ownerOf(site, diskId);
  const { id } = await findOrCreate(ec2, images, owner, async () => {
    const instance = await findInstance(site, { ...site.owner, system });
    if (!instance) throw new Error('The system has no instance in EC2');
    await atRest(site, instance);
    await flush(system);
    const TagSpecifications = [taggedAs('image', owner), taggedAs('snapshot', owner)];
    await ec2.send(
      new CreateImageCommand({
        InstanceId: instance.id,
        Name: nameOf(owner),
        NoReboot: true,
        TagSpecifications,
      }),
    );
  });

  log(`Waiting for EC2 to finish ${id}`);
  const finished = async () => {
    const { State = 'pending', StateReason } = (await findSavedDisk(site, diskId)) ?? {};
    if (State === 'available' || State === 'pending') return State === 'available';
    throw new Error(`EC2 could not make ${id}: ${StateReason?.Message ?? State}`);
  };
  await ec2.until(`the AMI ${id}`, finished, SAVE_LIMIT_MS);
  return { diskId, bytes: await bytesOf(ec2, owner) };
}

/** Systems go on running, so each disk is as a power cut would leave it, just after `flush`. */
export async function saveDisks(
  site: Site,
  disks: { systemId: string; diskId: string }[],
  flush: (systemId: string) => Promise<void>,
) {
  try {
    return await allOf(disks.map(({ systemId, diskId }) => saveDisk(site, systemId, diskId, flush)));
  } catch (error) {
    // The engine comes back after these two, and goes on with what has been begun.
    if (!(error instanceof HostUnavailableError) && !site.signal.aborted)
      await removeDisks(
        site,
        disks.map(({ diskId }) => diskId),
      );
    throw error;
  }
}
