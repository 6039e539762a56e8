// A system's instance, disk and interfaces, brought in line with its spec.
import * as aws from '@aws-sdk/client-ec2';
import type { SystemSpec } from '../../engine/provider.ts';
import { userDataOf } from './guest.ts';
import { atRest, type Instance, isAlive, launch, reread, stop } from './instances.ts';
import { attach, ensureInterfaces } from './interfaces.ts';
import { remove } from './removal.ts';
import { findImages, instances, volumes } from './resources.ts';
import { findSavedDisk } from './saved-disks.ts';
import { note, type Site } from './site.ts';
import { filter, ownedBy, tagOf } from './tags.ts';

export async function amiOf(site: Site, { imageId, savedDiskId }: SystemSpec) {
  const saved = savedDiskId ? await findSavedDisk(site, savedDiskId) : undefined;
  if (savedDiskId && !saved)
    throw new Error(`The AMI of the saved disk ${savedDiskId} is gone from this region`);
  return site.options.catalog.resolve(saved?.id ?? imageId, (query) => findImages(site.ec2, query));
}

/** Forgets the boot first, so that a stop of ours is never taken for one from inside. */
export async function shutDown(site: Site, instance: Instance, how: { graceful: boolean }) {
  if (tagOf(instance, 'boot')) await note(site, instances, instance, { boot: '' });
  return stop(site, instance, how);
}

async function ensureType(site: Site, instance: Instance, type: string) {
  if (instance.InstanceType === type) return instance;
  const { id } = await shutDown(site, instance, { graceful: true });
  site.log(`Changing the type to ${type}`);
  await site.ec2.send(
    new aws.ModifyInstanceAttributeCommand({ InstanceId: id, InstanceType: { Value: type } }),
  );
  return site.ec2.until('the new type', async () => {
    const changed = await reread(site, id);
    return changed?.InstanceType === type && changed;
  });
}

/** The guest grows its file system at the next boot. */
async function ensureDiskSize({ ec2, log }: Site, instance: Instance, Size: number) {
  const root = instance.BlockDeviceMappings?.find(({ DeviceName }) => DeviceName === instance.RootDeviceName);
  const Filters = [filter('volume-id', root?.Ebs?.VolumeId ?? '')];
  const volume = await ec2.until('the disk to be listed', async () => (await volumes.list(ec2, Filters))[0]);
  if ((volume.Size ?? 0) >= Size) return;

  const growth = async () =>
    (await ec2.pages(aws.DescribeVolumesModificationsCommand, { Filters }))
      .flatMap((page) => page.VolumesModifications ?? [])
      .filter(({ TargetSize }) => TargetSize === Size)
      .toSorted((a, b) => Number(a.StartTime) - Number(b.StartTime))
      .at(-1);
  const earlier = await growth();
  if (!earlier || earlier.ModificationState === 'failed') {
    log(`Growing the disk to ${Size} GB`);
    await ec2
      .send(new aws.ModifyVolumeCommand({ VolumeId: volume.id, Size }))
      .catch(async (error: unknown) => {
        // Repeating a call whose answer was lost is refused, as the first is under way.
        if (!(await ec2.poll(ec2.pace.settleMs, growth))) throw error;
      });
  }
  await ec2.until('the disk to grow', async () => {
    const { ModificationState: state, StatusMessage } = (await growth()) ?? {};
    if (state === 'failed') throw new Error(`EC2 could not grow the disk: ${StatusMessage}`);
    return state === 'optimizing' || state === 'completed';
  });
}

/** EC2 has no way to make an instance without starting it, so a new one is left running. */
export async function ensureMachine(site: Site, system: SystemSpec) {
  const owner = { ...site.owner, system: system.id };
  const generation = String(system.diskGeneration);
  const present = await instances.list(site.ec2, ownedBy(owner));
  const kept = present.find(
    (each) =>
      isAlive(each) &&
      Number(tagOf(each, 'generation')) >= system.diskGeneration &&
      each.PrivateIpAddress === system.interfaces[0]?.address,
  );
  // A later disk than is wanted comes of a revert that a restored backup does not know. It holds people's work.
  if (kept && tagOf(kept, 'generation') !== generation) await note(site, instances, kept, { generation });
  // The image is looked up before anything is thrown away: if it is gone, the present disk is all that is left.
  const source = kept ? { kept } : { ami: await amiOf(site, system) };
  await remove(
    site.ec2,
    instances,
    ownedBy(owner),
    present.filter((each) => each !== kept),
  );

  const [first, ...others] = await ensureInterfaces(site, system);
  if (!first) throw new Error('A system needs an interface');
  const rested = source.kept
    ? await atRest(site, source.kept)
    : await launch(site, {
        owner,
        notes: { generation, boot: system.bootVersion },
        ami: source.ami,
        type: system.type,
        diskGb: system.diskGb,
        interfaceId: first.id,
        userData: userDataOf(source.ami.platform, site.options.launchKey),
      });

  const instance = await ensureType(site, rested, system.type);
  await ensureDiskSize(site, instance, system.diskGb);
  for (const [index, other] of others.entries()) await attach(site, instance.id, other, index + 1);
  return instance;
}
