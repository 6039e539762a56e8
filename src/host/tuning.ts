import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { GIGABYTE } from '../contract/units.ts';
import { run } from '../os/run.ts';
import { namesIn } from './layout.ts';
import { prepareParentGroup } from './linux/cgroups.ts';

/** What ranges leave to the host, the server and the database. */
const memoryReserve = () => Math.round(Math.min(totalmem() / 4, Math.max(GIGABYTE, totalmem() / 10)));

export function spareMemory() {
  const available = Number(/^MemAvailable: +(\d+)/m.exec(readFileSync('/proc/meminfo', 'utf8'))?.[1]) * 1024;
  return Math.max(0, available - memoryReserve());
}

const readSetting = (name: string) => Number(readFileSync(`/proc/sys/${name}`, 'utf8'));

/** Budgets that all systems share with the host. */
const LEAST = {
  // Debian's default runs out at about 16 systems with systemd.
  'fs/inotify/max_user_instances': 8192,
  // A system may hold 256 terminals.
  'kernel/pty/max': 65_536,
  // A sweep leaves an entry for each address that it tries, and a range has up to 65,536 addresses.
  'net/ipv4/neigh/default/gc_thresh2': 131_072,
  'net/ipv4/neigh/default/gc_thresh3': 262_144,
};

const BRIDGE_SETTINGS = '/proc/sys/net/bridge';

export const hasBridgeFilter = () => existsSync(BRIDGE_SETTINGS);

/**
 * br_netfilter starts by sending all bridged traffic through the host's firewall, which cuts off the guests of libvirt
 * and LXD. Its settings belong to each network namespace, so turning them off here leaves ranges' routers filtered.
 */
export async function loadModules(bridgeSettings = BRIDGE_SETTINGS) {
  const hadBridgeFilter = existsSync(bridgeSettings);
  // What does not load is named by the checks.
  await run(['modprobe', '--all', 'br_netfilter', 'loop', 'overlay', 'tun', 'veth']).catch(() => {});
  if (hadBridgeFilter) return;
  for (const name of namesIn(bridgeSettings))
    if (name.startsWith('bridge-nf-call-')) writeFileSync(join(bridgeSettings, name), '0');
}

/** Loads the kernel's parts and raises its limits, until the next reboot. Each raised limit is told to the operator. */
export async function tuneKernel(tell: (line: string) => void) {
  await loadModules();

  for (const [name, least] of Object.entries(LEAST)) {
    if (!existsSync(`/proc/sys/${name}`) || readSetting(name) >= least) continue;
    try {
      writeFileSync(`/proc/sys/${name}`, String(least));
      tell(`Raised ${name.replaceAll('/', '.')} to ${least}.`);
    } catch {
      tell(`Could not raise ${name.replaceAll('/', '.')} to ${least}. Large ranges may fail.`);
    }
  }
}

const tasksOfRanges = () => Math.min(readSetting('kernel/pid_max'), readSetting('kernel/threads-max')) * 0.75;

/** All of an installation's ranges together leave some of the machine to the host. */
export const capRanges = (group: string) =>
  prepareParentGroup(group, { memory: totalmem() - memoryReserve(), pids: Math.floor(tasksOfRanges()) });

/** However many systems a range has, it leaves most of the tasks to the others. */
export const capRange = (group: string) =>
  prepareParentGroup(group, { pids: Math.floor(tasksOfRanges() / 4) });
