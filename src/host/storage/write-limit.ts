// A system's disk is a loop device of its own, so a limit on that device holds the system and nothing else.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MEGABYTE } from '../../contract/units.ts';
import { ignoring } from '../../os/errors.ts';
import { folderOf, unified } from '../linux/cgroups.ts';
import { loopDeviceAt } from '../linux/mounts.ts';

const PER_VCPU = { bytes: 100 * MEGABYTE, writes: 5000 };

/** Its share of the host's unwritten pages, in percent, once they run short. */
const DIRTY_SHARE = 5;

/** A kernel that was built without a limit has no file for it. */
const set = (path: string, value: string) => writeFile(path, value, { flag: 'r+' }).catch(ignoring('ENOENT'));

const setDirtyShare = (device: string, percent: number) =>
  set(`/sys/class/bdi/${device}/max_ratio`, String(percent));

/** For each second. On a hybrid host, 0 lifts the limit. */
async function throttle(group: string, device: string, bytes: number, writes: number) {
  const folder = folderOf('blkio', group);
  if (unified) return set(join(folder, 'io.max'), `${device} wbps=${bytes} wiops=${writes}`);
  await set(join(folder, 'blkio.throttle.write_bps_device'), `${device} ${bytes}`);
  return set(join(folder, 'blkio.throttle.write_iops_device'), `${device} ${writes}`);
}

/** A hybrid host counts what the kernel writes back by itself to the root group, whoever wrote it first. */
const ROOT_GROUP = '';

export async function limitWrites(mountPoint: string, group: string, vcpu: number) {
  const device = loopDeviceAt(mountPoint);
  if (!device) return;
  await setDirtyShare(device, DIRTY_SHARE);
  for (const each of unified ? [group] : [group, ROOT_GROUP])
    await throttle(each, device, vcpu * PER_VCPU.bytes, vcpu * PER_VCPU.writes);
}

/** Call before unmounting. What is set on a loop device would stay for whoever gets it next. */
export async function liftWriteLimit(mountPoint: string) {
  const device = loopDeviceAt(mountPoint);
  if (!device) return;
  await setDirtyShare(device, 100);
  if (!unified) await throttle(ROOT_GROUP, device, 0, 0);
}
