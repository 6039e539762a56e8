// Another account may read an AMI only while it takes its copy. The copy is its own, and outlives the original.
import { randomUUID } from 'node:crypto';
import {
  CopyImageCommand,
  ModifyImageAttributeCommand,
  ModifySnapshotAttributeCommand,
} from '@aws-sdk/client-ec2';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { AwsPlace } from '../../../engine/aws-gateway.ts';
import { HostUnavailableError } from '../../../engine/provider.ts';
import type { Ec2 } from '../api.ts';
import { removeAll } from '../removal.ts';
import { images, OF_A_DISK } from '../resources.ts';
import { create } from '../site.ts';
import { nameOf, ownedBy, taggedAs } from '../tags.ts';

export type Side = AwsPlace & { ec2: Ec2 };
type Image = Awaited<ReturnType<typeof images.list>>[number];

const COPY_LIMIT_MS = 12 * 60 * MINUTE_MS;

const ownerOf = ({ ownerId }: Side, disk: string) => ({ installation: ownerId, disk });

const find = async (side: Side, diskId: string) =>
  (await images.list(side.ec2, ownedBy(ownerOf(side, diskId))))[0];

/** A copy is made from the snapshots, so the right to launch the AMI is not enough. */
async function setAccess({ ec2 }: Side, image: Image, accountId: string, change: 'Add' | 'Remove') {
  const permission = { [change]: [{ UserId: accountId }] };
  await ec2.send(new ModifyImageAttributeCommand({ ImageId: image.id, LaunchPermission: permission }));
  for (const SnapshotId of image.BlockDeviceMappings?.flatMap(({ Ebs }) => Ebs?.SnapshotId ?? []) ?? []) {
    const OperationType = change === 'Add' ? 'add' : 'remove';
    const Attribute = 'createVolumePermission';
    await ec2.send(
      new ModifySnapshotAttributeCommand({ SnapshotId, Attribute, OperationType, UserIds: [accountId] }),
    );
  }
}

async function takeCopy(diskId: string, source: Image, from: Side, to: Side) {
  const owner = ownerOf(to, diskId);
  const command = new CopyImageCommand({
    SourceImageId: source.id,
    SourceRegion: from.region,
    // Names are unique in an account, which two organisations may share.
    Name: `${nameOf(owner)} for ${to.ownerId}`,
    // The same for this try's repeats, and not for a try after a copy that failed or was removed.
    ClientToken: randomUUID(),
    TagSpecifications: [taggedAs('image', owner), taggedAs('snapshot', owner)],
  });
  const { id } =
    (await find(to, diskId)) ?? (await create(to.ec2, images, owner, () => to.ec2.send(command)));

  const finished = async () => {
    const { State = 'pending', StateReason } = (await find(to, diskId)) ?? {};
    if (State === 'available' || State === 'pending') return State === 'available';
    throw new Error(`EC2 could not copy ${source.id}: ${StateReason?.Message ?? State}`);
  };
  await to.ec2.until(`the AMI ${id}`, finished, COPY_LIMIT_MS);
}

export async function copyDisk(diskId: string, from: Side, to: Side, signal: AbortSignal) {
  const source = await find(from, diskId);
  if (!source) throw new Error(`Its AMI is no longer in ${from.region}`);
  const lent = from.accountId !== to.accountId;
  if (lent && source.BlockDeviceMappings?.some(({ Ebs }) => Ebs?.Encrypted))
    throw new Error('Its AMI is encrypted, and another account cannot use the key');

  try {
    if (lent) await setAccess(from, source, to.accountId, 'Add');
    await takeCopy(diskId, source, from, to);
  } catch (error) {
    // After these two the copy goes on in EC2, and the next try finds it.
    if (error instanceof HostUnavailableError || signal.aborted) throw error;
    await removeAll(to.ec2, OF_A_DISK, ownerOf(to, diskId), () => {});
    if (lent) await setAccess(from, source, to.accountId, 'Remove');
    throw error;
  }
  if (lent) await setAccess(from, source, to.accountId, 'Remove');
}
