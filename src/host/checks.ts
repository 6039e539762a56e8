// Whether this machine can host, and how to mend it if not. None of it needs root or changes anything.
import { existsSync, readFileSync, statfsSync } from 'node:fs';
import { release, totalmem } from 'node:os';
import { dirname } from 'node:path';
import type { HostCheck } from '../contract/hosts/hosting.ts';
import { GIGABYTE } from '../contract/units.ts';
import { findProgram } from '../os/run.ts';
import { supportsArchitecture } from './containers/seccomp.ts';
import { missingControllers, unified } from './linux/cgroups.ts';
import { missingPackages } from './packages.ts';
import { hasBridgeFilter } from './tuning.ts';

export const passed = (Name: string, Detail: string): HostCheck => ({ Name, Status: 'ok', Detail });
export const failed = (Name: string, Detail: string, Mend: string): HostCheck => ({
  Name,
  Status: 'failed',
  Detail,
  Mend,
});
export const warned = (Name: string, Detail: string, Mend: string): HostCheck => ({
  Name,
  Status: 'warning',
  Detail,
  Mend,
});

export const allPassed = (checks: HostCheck[]) => checks.every(({ Status }) => Status !== 'failed');

const USE_LINUX =
  'Run Tiltyard on Debian 12, Ubuntu 24.04 or later, on x86-64 or arm64. A virtual machine will do.';

function kernel() {
  const [major = 0, minor = 0] = release().split('.').map(Number);
  if (major > 5 || (major === 5 && minor >= 19)) return passed('Kernel', `Linux ${release()}`);
  const mend =
    'Install a newer kernel and reboot. On Ubuntu 22.04: sudo apt-get install linux-generic-hwe-22.04';
  return failed(
    'Kernel',
    `Linux ${release()} cannot shift the owners of an overlay's layers, which takes 5.19.`,
    mend,
  );
}

function userNamespaces() {
  const setting = '/proc/sys/user/max_user_namespaces';
  if (existsSync(setting) && Number(readFileSync(setting, 'utf8')) > 0)
    return passed('User namespaces', 'Available');
  return failed('User namespaces', 'They are turned off.', 'sudo sysctl user.max_user_namespaces=65536');
}

function cgroups() {
  const missing = missingControllers();
  if (missing.length === 0) return passed('Control groups', unified ? 'v2' : 'Hybrid (v1)');
  const mend =
    'Boot with systemd.unified_cgroup_hierarchy=1 cgroup_enable=memory on the kernel command line.';
  return failed('Control groups', `These controllers are missing: ${missing.join(', ')}.`, mend);
}

/** Before the daemon has tried to load them, it is enough that they are on disk. */
function modules(tried: boolean) {
  const loaded = {
    overlay: readFileSync('/proc/filesystems', 'utf8').includes('\toverlay\n'),
    br_netfilter: hasBridgeFilter(),
    loop: existsSync('/dev/loop-control'),
  };
  const index = `/lib/modules/${release()}/modules.dep`;
  const onDisk = !tried && existsSync(index) ? readFileSync(index, 'utf8') : '';
  const missing = Object.entries(loaded).flatMap(([name, is]) =>
    is || onDisk.includes(`/${name}.ko`) ? [] : name,
  );
  if (missing.length === 0) return passed('Kernel modules', Object.keys(loaded).join(', '));
  const mend = `sudo modprobe -a ${missing.join(' ')}. That cannot work inside a container: use a machine or a virtual machine.`;
  return failed('Kernel modules', `These are missing: ${missing.join(', ')}.`, mend);
}

function packages() {
  const missing = missingPackages();
  if (missing.length === 0) return passed('Packages', 'All installed');
  const mend = findProgram('apt-get') ? `sudo apt-get install ${missing.join(' ')}` : USE_LINUX;
  return failed('Packages', `These are missing: ${missing.join(', ')}.`, mend);
}

const inGb = (bytes: number) => `${(bytes / GIGABYTE).toFixed(1)} GB`;

/** File systems that cannot hold overlayfs layers with their owners and whiteouts, by their magic numbers. */
const UNFIT_FILE_SYSTEMS: Record<number, string> = {
  0x79_4c_76_30: 'overlayfs',
  0x69_69: 'NFS',
  0x65_73_55_46: 'FUSE',
  0x01_02_19_97: '9p',
  0xff_53_4d_42: 'SMB',
  0xf1_5f: 'eCryptfs',
};

function disk(data: string): HostCheck {
  if (!existsSync(data)) return disk(dirname(data));
  const { type, bavail, bsize } = statfsSync(data);
  const unfit = UNFIT_FILE_SYSTEMS[type];
  if (unfit)
    return failed(
      'Disk',
      `The data folder is on ${unfit}.`,
      'Set TILTYARD_DATA to a folder on ext4, XFS or Btrfs.',
    );
  const free = `${inGb(bavail * bsize)} free`;
  if (bavail * bsize >= 6 * GIGABYTE) return passed('Disk', free);
  return warned(
    'Disk',
    `Only ${free}.`,
    'Free some space, or set TILTYARD_DATA to a folder on a bigger disk.',
  );
}

function memory() {
  if (totalmem() >= 1.8 * GIGABYTE) return passed('Memory', inGb(totalmem()));
  return warned('Memory', `Only ${inGb(totalmem())}.`, 'Use a machine with 2 GB or more.');
}

export function checkHost(data: string, { modulesTried = false } = {}): HostCheck[] {
  if (process.platform !== 'linux' || !supportsArchitecture()) {
    const name = process.platform === 'darwin' ? 'macOS' : process.platform;
    return [
      failed('Operating system', `Ranges need Linux, and this is ${name} on ${process.arch}.`, USE_LINUX),
    ];
  }
  return [kernel(), userNamespaces(), cgroups(), modules(modulesTried), packages(), disk(data), memory()];
}
