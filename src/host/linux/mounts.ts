import { closeSync, constants, mkdirSync, readFileSync, statSync } from 'node:fs';
import { open, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode, ignoring } from '../../os/errors.ts';
import { waitUntil } from '../../os/wait.ts';
import { flock, ioctl, mount, mountSetattr, moveMount, openTree, umount } from './syscalls.ts';

const AT_FDCWD = -100;
const AT_EMPTY_PATH = 0x1000;
const OPEN_TREE_CLONE_CLOEXEC = 0x80001;
const MOVE_MOUNT_F_EMPTY_PATH = 4;
const ATTR = { readOnly: 0x1n, noExec: 0x8n, idmap: 0x100000n };
const MS_PRIVATE = 0x40000n;
const MNT_DETACH = 2;
const UMOUNT_NOFOLLOW = 8;

/** Shows a folder at `target` with its owners shifted by a user namespace's map. */
export function mountMapped(
  source: string,
  target: string,
  userNamespace: number,
  { readOnly = false } = {},
) {
  mkdirSync(target, { recursive: true });
  const tree = openTree(AT_FDCWD, source, OPEN_TREE_CLONE_CLOEXEC);
  try {
    const set = ATTR.idmap | (readOnly ? ATTR.readOnly : 0n);
    const attributes = Buffer.from(
      new BigUint64Array([set, ATTR.noExec, MS_PRIVATE, BigInt(userNamespace)]).buffer,
    );
    mountSetattr(tree, '', AT_EMPTY_PATH, attributes, attributes.length);
    moveMount(tree, '', AT_FDCWD, target, MOVE_MOUNT_F_EMPTY_PATH);
  } finally {
    closeSync(tree);
  }
}

export async function detach(target: string) {
  await umount(target, MNT_DETACH | UMOUNT_NOFOLLOW).catch(ignoring('EINVAL', 'ENOENT'));
}

/** Removing the folder also drops the copies of the mount that other namespaces picked up meanwhile. */
export async function unmount(target: string) {
  await detach(target);
  await rmdir(target).catch(ignoring('ENOENT'));
}

/** The mount points below a folder, deepest first. */
export function mountsBelow(folder: string, pid = process.pid) {
  const points = readFileSync(`/proc/${pid}/mounts`, 'utf8')
    .split('\n')
    .map((line) => line.split(' ')[1] ?? '');
  return points.filter((point) => point.startsWith(`${folder}/`)).toReversed();
}

const LOOP_MAJOR = 7;

/** `7:N` for a folder that a loop device is mounted on. */
export function loopDeviceAt(target: string) {
  const [here, above] = [target, dirname(target)].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.dev,
  );
  if (here === undefined || here === above || ((here >>> 8) & 0xfff) !== LOOP_MAJOR) return undefined;
  return `${LOOP_MAJOR}:${(here & 0xff) | ((here >>> 12) & 0xf_ff00)}`;
}

/** After a failed write to its journal, an image's file system takes no more until it is mounted again. */
export function hasGivenUp(target: string) {
  const number = loopDeviceAt(target)?.split(':')[1];
  try {
    return !!number && /^(emergency_)?ro$/m.test(readFileSync(`/proc/fs/ext4/loop${number}/options`, 'utf8'));
  } catch (error) {
    return ignoring('ENOENT')(error) ?? false;
  }
}

const LOOP_CTL_GET_FREE = 0x4c82;
const LOOP_CONFIGURE = 0x4c0a;
const LOOP_CONFIG = { size: 304, fd: 0, blockSize: 4, flags: 60 };
const LO_FLAGS_AUTOCLEAR = 4;
const LOCK_EXCLUSIVE_NO_WAIT = 6;
const MS_NOSUID_NODEV = 6;

/** A loop device keeps its file's lock, so getting the lock proves that no earlier device still has the file. */
async function openUnattached(image: string) {
  const file = await open(image, constants.O_RDWR);
  const locked = () => {
    try {
      return flock(file.fd, LOCK_EXCLUSIVE_NO_WAIT) === 0;
    } catch (error) {
      return ignoring('EAGAIN')(error) ?? false;
    }
  };
  if (await waitUntil(locked, 60_000)) return file;
  await file.close();
  throw new Error('The disk is still in use');
}

async function attachLoop(fileDescriptor: number) {
  const config = Buffer.alloc(LOOP_CONFIG.size);
  config.writeUInt32LE(fileDescriptor, LOOP_CONFIG.fd);
  config.writeUInt32LE(4096, LOOP_CONFIG.blockSize);
  config.writeUInt32LE(LO_FLAGS_AUTOCLEAR, LOOP_CONFIG.flags);

  await using control = await open('/dev/loop-control', 'r+');
  for (;;) {
    const path = `/dev/loop${await ioctl(control.fd, LOOP_CTL_GET_FREE, null)}`;
    const device = await open(path, 'r+').catch(ignoring('ENXIO'));
    if (!device) continue;
    try {
      await ioctl(device.fd, LOOP_CONFIGURE, config);
      return { path, device };
    } catch (error) {
      await device.close();
      // Someone else was given the same free device.
      if (!hasCode(error, 'EBUSY')) throw error;
    }
  }
}

/** Mounts an ext4 image. Its loop device frees itself when the last mount goes, so none can leak. */
export async function mountImage(image: string, target: string) {
  mkdirSync(target, { recursive: true });
  await using file = await openUnattached(image);
  const loop = await attachLoop(file.fd);
  await using _device = loop.device;
  await mount(loop.path, target, 'ext4', MS_NOSUID_NODEV, 'discard,noinit_itable');
}
