import { chmodSync, chownSync, existsSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { idBlockOf } from '../id-blocks.ts';
import type { GuestTools } from '../images/catalog.ts';
import type { RangePlace, SystemPlace } from '../layout.ts';
import { delegate, destroyGroup, thaw, unified } from '../linux/cgroups.ts';
import { isAlive, processRef, signalProcess } from '../linux/processes.ts';
import { runcStateOf } from '../linux/runc.ts';
import { isListening } from '../network/dial.ts';
import { ensureLinks, unplugEnded } from '../network/links.ts';
import type { System } from '../protocol.ts';
import { waitForSystem } from '../starvation.ts';
import {
  mountPointOf,
  requireSystem,
  stageRoot,
  unmountDisk,
  unstageRoot,
  upperOf,
} from '../storage/disk.ts';
import type { LayerStore } from '../storage/layers.ts';
import { limitWrites } from '../storage/write-limit.ts';
import { type BootRecord, bootRecordPath, noteBoot, readBoot, sshPortOf } from './boot-record.ts';
import { TOOLS_IN_GUEST, writeSeed, writeSystemBundle } from './bundle.ts';
import { consoleTail, createContainer, runInContainer, startContainer } from './runc.ts';

const SIGRTMIN_PLUS_3 = 37;
const SHUTDOWN_SIGNALS = { systemd: SIGRTMIN_PLUS_3, busybox: 'SIGUSR2', entrypoint: 'SIGTERM' } as const;
const SHUTDOWN_LIMIT_MS = 20_000;
const BOOT_LIMIT_MS = 120_000;
const LIVE_CHANGE_LIMIT_MS = 10_000;

/** Ends whatever is left of a boot, however far it got. It goes by the system's group, and needs no record. */
async function clearAway(system: SystemPlace) {
  await destroyGroup(system.group);
  await unstageRoot(system);
  await Promise.all([unmountDisk(system), unplugEnded(system)]);
  rmSync(runcStateOf(system), { recursive: true, force: true });
}

/** Our images leave this mark on their way down. Without it, an init that ends has rebooted or crashed. */
export const wasPoweredOff = (system: SystemPlace, boot: BootRecord) =>
  boot.poweredOff ?? lstatSync(join(upperOf(system), '.poweroff'), { throwIfNoEntry: false }) !== undefined;

/** Frees what a system held once it has ended by itself, and remembers how it ended. */
export async function clearIfEnded(system: SystemPlace) {
  const boot = readBoot(system);
  if (!boot || isAlive(boot.process) || boot.poweredOff !== undefined) return;
  noteBoot(system, { ...boot, poweredOff: wasPoweredOff(system, boot), lastWords: consoleTail(system) });
  await clearAway(system);
}

export async function stopSystem(
  system: SystemPlace,
  graceful: boolean,
  signal: AbortSignal,
  log: (line: string) => void,
) {
  const boot = readBoot(system);
  if (graceful && boot && boot.init !== 'firmware' && isAlive(boot.process)) {
    thaw(system.group);
    signalProcess(boot.process, SHUTDOWN_SIGNALS[boot.init]);
    const ended = await waitForSystem(system, () => !isAlive(boot.process), SHUTDOWN_LIMIT_MS, signal);
    log(
      ended
        ? 'The system shut down cleanly'
        : `It had not shut down after ${SHUTDOWN_LIMIT_MS / 1000} s, and was ended`,
    );
  }
  signalProcess(boot?.process, 'SIGKILL');
  rmSync(bootRecordPath(system), { force: true });
  await clearAway(system);
}

export async function startSystem(
  range: RangePlace,
  system: SystemPlace,
  layers: LayerStore,
  tools: GuestTools,
) {
  if (isAlive(readBoot(system)?.process)) return;
  const record = requireSystem(system);
  if (record.boot.init === 'firmware')
    throw new Error("That is a virtual machine's disk, which a container cannot boot");
  rmSync(bootRecordPath(system), { force: true });
  if (existsSync(system.run)) await clearAway(system);

  const ids = await idBlockOf(range);
  // The system's root must get to its files here before it has a root of its own. Nobody else may.
  mkdirSync(system.run, { recursive: true });
  chownSync(system.run, 0, ids.base);
  chmodSync(system.run, 0o710);
  try {
    await stageRoot(layers, system, record, ids);
    writeSystemBundle(system, record, tools, ids.base);
    // On hybrid hosts the group is mounted by its path. On v2, runc makes it, and enables its controllers.
    if (!unified) delegate(system.group, ids.base);
    const pid = await createContainer(system);
    const process = processRef(pid);
    if (unified) delegate(system.group, ids.base);
    await ensureLinks(range, pid, record.spec.interfaces, []);
    await startContainer(system);
    await limitWrites(mountPointOf(system), system.group, record.spec.vcpu);
    noteBoot(system, {
      process,
      init: record.boot.init,
      spec: record.spec,
      layers: tools.layers,
      startedAt: Date.now(),
    });
    await unstageRoot(system);
  } catch (error) {
    await clearAway(system);
    throw error;
  }
}

/** Gives a running system its new hostname, interfaces and DHCP settings. */
export async function updateSystem(range: RangePlace, system: SystemPlace, boot: BootRecord, spec: System) {
  writeSeed(system, spec, (await idBlockOf(range)).base);
  await ensureLinks(range, boot.process.pid, spec.interfaces, boot.spec.interfaces);
  // A system too full or too busy to run this is not broken by that. It gets the same at its next boot.
  const taken = await runInContainer(system, `${TOOLS_IN_GUEST}/refresh`).then(
    () => true,
    () => false,
  );
  noteBoot(system, { ...boot, spec });
  return taken;
}

/** Whether the system comes to answer on SSH at each of its addresses. Throws if it ends first. */
export function awaitSystem(range: RangePlace, system: SystemPlace, signal: AbortSignal) {
  return waitForSystem(
    system,
    async () => {
      const boot = readBoot(system);
      if (!boot || !isAlive(boot.process)) {
        throw new Error(
          `The system stopped while it was starting. ${boot?.lastWords ?? consoleTail(system)}`.trim(),
        );
      }
      const answered = await Promise.all(
        boot.spec.interfaces.map(({ address }) => isListening(range, address, sshPortOf(boot))),
      );
      return answered.every(Boolean);
    },
    // One that booted long ago and does not answer is not about to.
    Math.max(LIVE_CHANGE_LIMIT_MS, BOOT_LIMIT_MS - (Date.now() - (readBoot(system)?.startedAt ?? 0))),
    signal,
  );
}
