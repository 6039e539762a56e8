// Groups are `/tiltyard-LABEL/RANGE/SYSTEM` in every hierarchy, which is also how leftovers are found.
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MEGABYTE } from '../../contract/units.ts';
import { ignoring } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import { waitUntil } from '../../os/wait.ts';
import { signalPid } from './processes.ts';

const ROOT = '/sys/fs/cgroup';

/** Pure cgroup v2, as against the hybrid of v1 hierarchies that older hosts have. */
export const unified = existsSync(join(ROOT, 'cgroup.controllers'));

const CONTROLLERS = ['cpu', 'memory', 'pids'];

export function missingControllers() {
  if (!unified) return [...CONTROLLERS, 'freezer', 'systemd'].filter((name) => !existsSync(join(ROOT, name)));
  const present = readFileSync(join(ROOT, 'cgroup.controllers'), 'utf8').trim().split(' ');
  return CONTROLLERS.filter((name) => !present.includes(name));
}

export const folderOf = (controller: string, group: string) => join(ROOT, unified ? '' : controller, group);

/** Reads or removes something that may vanish at any moment. */
function ifThere<T>(action: () => T) {
  try {
    return action();
  } catch (error) {
    return ignoring('ENOENT', 'ENODEV', 'EOPNOTSUPP', 'ENOTSUP')(error);
  }
}

const subfolders = (folder: string) =>
  (ifThere(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(folder, entry.name));

const everyFolderOf = (group: string) =>
  (unified ? [ROOT] : subfolders(ROOT))
    .map((hierarchy) => join(hierarchy, group))
    .filter((folder) => existsSync(folder));

/** A folder and all below it, deepest first. */
const tree = (folder: string): string[] => [...subfolders(folder).flatMap(tree), folder];

interface Limits {
  memory?: number;
  pids: number;
}

function makeGroup(group: string, { memory, pids }: Limits) {
  const set = (controller: string, file: string, value: number) => {
    mkdirSync(folderOf(controller, group), { recursive: true });
    writeFileSync(join(folderOf(controller, group), file), String(value));
  };
  if (memory) set('memory', unified ? 'memory.max' : 'memory.limit_in_bytes', memory);
  set('pids', 'pids.max', pids);
}

function enableControllers(group: string) {
  const enable = CONTROLLERS.map((name) => `+${name}`).join(' ');
  if (unified) writeFileSync(join(ROOT, group, 'cgroup.subtree_control'), enable);
}

/** A group that holds other groups and no process. Those in it get equal shares of a busy processor. */
export function prepareParentGroup(group: string, limits: Limits) {
  enableControllers(dirname(group));
  makeGroup(group, limits);
  enableControllers(group);
}

/** dnsmasq, OpenVPN and slirp4netns do what a range asks of them, and so are held like its systems. */
const HELPER_LIMITS = { memory: 512 * MEGABYTE, pids: 64 };

/** Wraps a command so that it is in the group before it runs, and outlives whatever group the daemon is in. */
export function inGroup(group: string, command: readonly string[]) {
  const folders = new Set([...CONTROLLERS, 'systemd'].map((controller) => folderOf(controller, group)));
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  enableControllers(dirname(group));
  makeGroup(group, HELPER_LIMITS);
  const joinThenRun =
    'while [ "$1" != -- ]; do echo 0 >"$1/cgroup.procs" || exit; shift; done; shift; exec "$@"';
  return ['sh', '-c', joinThenRun, 'sh', ...folders, '--', ...command];
}

/** Lets a system's own systemd make groups below its own. The limits stay with the host. */
export function delegate(group: string, owner: number) {
  const folder = folderOf('systemd', group);
  mkdirSync(folder, { recursive: true });
  const files = unified
    ? ['cgroup.procs', 'cgroup.threads', 'cgroup.subtree_control']
    : ['cgroup.procs', 'tasks'];
  if (unified) writeFileSync(join(folder, 'cgroup.max.descendants'), '1000');
  for (const file of ['', ...files]) chownSync(join(folder, file), owner, owner);
}

export const limitsSwap = unified || existsSync(join(ROOT, 'memory/memory.memsw.limit_in_bytes'));

const read = (controller: string, group: string, file: string) =>
  ifThere(() => readFileSync(join(folderOf(controller, group), file), 'utf8')) ?? '';

/** Bytes in use, and how many of them are cache that would be given up. */
export function memoryOf(group: string) {
  const used = Number(read('memory', group, unified ? 'memory.current' : 'memory.usage_in_bytes'));
  const cached = read('memory', group, 'memory.stat').matchAll(/^(?:in)?active_file (\d+)$/gm);
  return { used, cache: [...cached].reduce((sum, match) => sum + Number(match[1]), 0) };
}

/** The processor time that a group has had. */
export const processorMsOf = (group: string) =>
  unified
    ? Number(/^usage_usec (\d+)$/m.exec(read('', group, 'cpu.stat'))?.[1]) / 1e3
    : Number(read('cpuacct', group, 'cpuacct.usage')) / 1e6;

export const threadsOf = (group: string) =>
  tree(folderOf('pids', group))
    .map((folder) => join(folder, unified ? 'cgroup.threads' : 'tasks'))
    .flatMap((list) => ifThere(() => readFileSync(list, 'utf8').match(/\d+/g)) ?? [])
    .map(Number);

const freezerOf = (group: string) =>
  join(folderOf('freezer', group), unified ? 'cgroup.freeze' : 'freezer.state');
const [FROZEN, THAWED] = unified ? ['1', '0'] : ['FROZEN', 'THAWED'];

export const thaw = (group: string) => ifThere(() => writeFileSync(freezerOf(group), THAWED, { flag: 'r+' }));

export const isFrozen = (group: string) =>
  (ifThere(() => readFileSync(freezerOf(group), 'utf8').trim()) ?? THAWED) !== THAWED;

export async function freeze(group: string) {
  const apply = () => writeFile(freezerOf(group), FROZEN, { flag: 'r+' }).catch(ignoring('ENOENT'));
  await apply();

  const stillRunning = () =>
    unified
      ? read('', group, 'cgroup.events').includes('frozen 0')
      : read('freezer', group, 'freezer.state').startsWith('FREEZING');
  const settled = await waitUntil(async () => {
    if (!stillRunning()) return true;
    // A v1 freezer misses a process that forks at the wrong moment, until it is told again.
    await apply();
    return false;
  }, 30_000);
  if (!settled) throw new Error('The system could not be paused');
}

/** The groups stand still while `work` runs, and no longer: also if this process is told to end meanwhile. */
export async function whileFrozen(groups: string[], work: () => Promise<void>) {
  const thawAll = () => groups.forEach(thaw);
  process.setMaxListeners(0).on('exit', thawAll);
  try {
    for (const group of groups) await freeze(group);
    await work();
  } finally {
    process.off('exit', thawAll);
    thawAll();
  }
}

function tryRemove(folder: string) {
  try {
    ifThere(() => rmdirSync(folder));
    return true;
  } catch (error) {
    return ignoring('EBUSY')(error) ?? false;
  }
}

/** Goes only through files that are the host's. The groups that a system makes for itself may be made to trip a walk. */
function killAll(group: string) {
  const write = (folder: string, file: string, value: string) =>
    ifThere(() => writeFileSync(join(folder, file), value, { flag: 'r+' }));
  if (unified) return write(folderOf('', group), 'cgroup.kill', '1');

  for (const folder of tree(folderOf('pids', group))) {
    const pids = ifThere(() => readFileSync(join(folder, 'cgroup.procs'), 'utf8').match(/\d+/g)) ?? [];
    for (const pid of pids) if (pid !== '0') signalPid(Number(pid), 'SIGKILL');
  }
  // A frozen process does not die.
  for (const folder of tree(folderOf('freezer', group))) write(folder, 'freezer.state', 'THAWED');
  return undefined;
}

/** Kills every process in a group and below it, then removes the groups. */
export async function destroyGroup(group: string) {
  const gone = await waitUntil(async () => {
    killAll(group);
    const busy = everyFolderOf(group).filter((folder) => !tryRemove(folder));
    if (busy.length === 0) return true;
    // `find` copes with any depth and any name. What is still in use stays for the next try.
    const nested = busy.filter((folder) => subfolders(folder).length > 0);
    if (nested.length > 0) await run(['find', ...nested, '-depth', '-type', 'd', '-delete']).catch(() => {});
    return everyFolderOf(group).length === 0;
  }, 120_000);
  if (!gone) throw new Error(`The processes of ${group} would not end`);
}
