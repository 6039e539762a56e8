import { chownSync, closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_PORTS } from '../../contract/ranges/systems/credentials.ts';
import { EMULATION_NOTICE } from '../../contract/ranges/systems/virtual-machines.ts';
import { GIGABYTE, SECOND_MS } from '../../contract/units.ts';
import { waitUntil } from '../../os/wait.ts';
import { type BootRecord, bootRecordPath, isRunning, noteBoot, readBoot } from '../containers/boot-record.ts';
import { idBlockOf } from '../id-blocks.ts';
import type { RangePlace, SystemPlace } from '../layout.ts';
import { clearRunning } from '../leftovers.ts';
import { destroyGroup, thaw } from '../linux/cgroups.ts';
import { isAlive } from '../linux/processes.ts';
import { isListening } from '../network/dial.ts';
import { isOnNetwork } from '../network/neighbours.ts';
import { waitForSystem } from '../starvation.ts';
import { readSystem, requireSystem, type SystemRecord } from '../storage/disk.ts';
import type { LayerStore } from '../storage/layers.ts';
import type { Accelerator } from './accelerator.ts';
import { machineOptions, WRITABLE_NODE } from './command.ts';
import { chainOf, FILES, machineOf, writableFolderOf } from './disk.ts';
import { endedWell, FIRST_DESCRIPTOR, jailUserOf, lastWordsOf, startJail } from './jail.ts';
import { withMemory } from './memory.ts';
import { ensureVmPackages } from './packages.ts';
import { connectTo, tellMonitor, withMonitor } from './qmp.ts';
import { seedOf, writeSeed } from './seed.ts';
import { openTap, plugTaps } from './taps.ts';

type Log = (line: string) => void;

const LIMITS = {
  kvm: { boot: 120 * SECOND_MS, shutdown: 60 * SECOND_MS },
  emulated: { boot: 300 * SECOND_MS, shutdown: 120 * SECOND_MS },
};
const limitsOf = (boot: BootRecord | undefined) => LIMITS[boot?.machine?.kvm ? 'kvm' : 'emulated'];

const LIVE_CHANGE_LIMIT_MS = 30 * SECOND_MS;
const BUTTON_INTERVAL_MS = 5 * SECOND_MS;
const PROBE_MS = 200;

/** Both cables are there from the start, since a running QEMU cannot be handed another. */
const CABLES = 2;

async function launch(
  range: RangePlace,
  system: SystemPlace,
  layers: LayerStore,
  record: SystemRecord,
  kvm: boolean,
) {
  const { spec } = record;
  const { hardware, iso } = machineOf(record);
  const user = jailUserOf(await idBlockOf(range));
  const own = (name: string) => join(writableFolderOf(system, spec), name);
  // swtpm opens its file again, by name.
  if (hardware.Tpm) chownSync(own(FILES.tpm), user, user);
  await writeSeed(system, spec);

  const descriptors: number[] = [];
  const pass = (fd: number) => FIRST_DESCRIPTOR + descriptors.push(fd) - 1;
  try {
    const taps = Array.from({ length: CABLES }, () => {
      const { fd, name } = openTap(range);
      return { name, inside: pass(fd) };
    });
    const files = {
      taps: taps.map(({ inside }) => inside),
      layers: chainOf(layers, record).map((path) => pass(openSync(path, 'r'))),
      disk: pass(openSync(own(FILES.disk), 'r+')),
      seed: pass(openSync(seedOf(system), 'r')),
      iso: iso ? pass(openSync(join(layers.pathOf(iso), FILES.iso), 'r')) : undefined,
      uefiVariables: hardware.Firmware === 'uefi' ? pass(openSync(own(FILES.uefi), 'r+')) : undefined,
    };
    const tpmState = hardware.Tpm ? pass(openSync(own(FILES.tpm), 'r+')) : undefined;
    const options = machineOptions(spec, hardware, files, kvm);
    const { ramGb, vcpu } = spec;
    const process = await startJail(system, { user, kvm, ramGb, vcpu, descriptors, tpmState, options });
    return { process, machine: { kvm, taps: taps.map(({ name }) => name) } };
  } finally {
    for (const fd of descriptors) closeSync(fd);
  }
}

async function powerOn(
  range: RangePlace,
  system: SystemPlace,
  layers: LayerStore,
  record: SystemRecord,
  kvm: boolean,
) {
  const { spec } = record;
  mkdirSync(system.run, { recursive: true, mode: 0o700 });
  try {
    const { process, machine } = await launch(range, system, layers, record, kvm);
    await plugTaps(range, machine.taps, spec.interfaces);
    const answers = () => withMonitor(system, () => Promise.resolve(true)).catch(() => !isAlive(process));
    await waitForSystem(system, answers, LIMITS.kvm.boot);
    if (!isAlive(process)) throw new Error(`QEMU could not start. ${lastWordsOf(system)}`);
    await withMonitor(system, async (ask) => {
      await ask('block_resize', { 'node-name': WRITABLE_NODE, size: spec.diskGb * GIGABYTE });
      await ask('cont');
    });
    noteBoot(system, { process, init: 'firmware', spec, layers: [], startedAt: Date.now(), machine });
  } catch (error) {
    await clearRunning(system);
    throw error;
  }
}

export async function startVm(
  range: RangePlace,
  system: SystemPlace,
  { layers, accelerator }: { layers: LayerStore; accelerator: Accelerator },
  log: Log,
) {
  if (isRunning(system)) return;
  const record = requireSystem(system);
  await ensureVmPackages(machineOf(record).hardware, log);
  const kvm = await accelerator.hasKvm();
  if (!kvm) log(EMULATION_NOTICE);
  await clearRunning(system);
  await withMemory(system, record.spec.ramGb, () => powerOn(range, system, layers, record, kvm));
}

/**
 * Whether the machine has come up. Ours must answer on SSH. Another's may offer neither that nor RDP, and
 * must then at least be on the network at its address. Throws if it ends first.
 */
export async function awaitVm(range: RangePlace, system: SystemPlace, signal: AbortSignal, log: Log) {
  const { iso, builtIn } = machineOf(requireSystem(system));
  if (iso) {
    log('It has an ISO in its drive. Open its screen to use it');
    return true;
  }
  const services = builtIn ? (['SSH'] as const) : (['SSH', 'RDP'] as const);
  async function answers() {
    const boot = readBoot(system);
    if (!boot || !isAlive(boot.process))
      throw new Error(`The system stopped while it was starting. ${lastWordsOf(system)}`.trim());
    const addresses = boot.spec.interfaces.slice(0, builtIn ? undefined : 1).map(({ address }) => address);
    for (const service of services) {
      const probes = addresses.map((address) =>
        isListening(range, address, DEFAULT_PORTS[service], PROBE_MS),
      );
      if (!(await Promise.all(probes)).every(Boolean)) continue;
      log(`It answers on ${service}`);
      return true;
    }
    return false;
  }

  const boot = readBoot(system);
  const left = limitsOf(boot).boot - (Date.now() - (boot?.startedAt ?? 0));
  if (await waitForSystem(system, answers, Math.max(LIVE_CHANGE_LIMIT_MS, left), signal)) return true;
  if (builtIn || !isOnNetwork(range, boot?.spec.interfaces[0]?.address ?? '')) return false;
  log('It is on the network, but answers on neither SSH nor RDP. Open its screen to use it');
  return true;
}

/** A guest that is still booting does not notice its power button, so it is pressed until it does. */
async function shutDown(system: SystemPlace, boot: BootRecord, signal: AbortSignal) {
  thaw(system.group);
  async function pressAndWait() {
    await tellMonitor(system, 'system_powerdown').catch(() => {});
    return waitUntil(() => !isAlive(boot.process), BUTTON_INTERVAL_MS, signal);
  }
  if (await waitForSystem(system, pressAndWait, limitsOf(boot).shutdown, signal)) return true;
  // Quitting writes out what QEMU still holds of the disk, which killing would not.
  await tellMonitor(system, 'quit').catch(() => {});
  await waitForSystem(system, () => !isAlive(boot.process), BUTTON_INTERVAL_MS, signal);
  return false;
}

export async function stopVm(system: SystemPlace, graceful: boolean, signal: AbortSignal, log: Log) {
  const boot = readBoot(system);
  if (graceful && boot && isAlive(boot.process)) {
    log(
      (await shutDown(system, boot, signal))
        ? 'The system shut down cleanly'
        : `It had not shut down after ${limitsOf(boot).shutdown / SECOND_MS} s, and was ended`,
    );
  }
  rmSync(bootRecordPath(system), { force: true });
  await clearRunning(system);
}

export const wasVmPoweredOff = (system: SystemPlace, boot: BootRecord) =>
  boot.poweredOff ?? endedWell(system);

/** Frees what a machine held once it has ended by itself, and remembers how it ended. */
export async function clearIfVmEnded(system: SystemPlace) {
  const boot = readBoot(system);
  if (!boot || isAlive(boot.process) || boot.poweredOff !== undefined) return;
  noteBoot(system, { ...boot, poweredOff: endedWell(system) });
  await destroyGroup(system.group);
}

export function openScreen(system: SystemPlace) {
  if (readSystem(system)?.spec.kind === 'container') throw new Error('Only a virtual machine has a screen');
  if (!isRunning(system)) throw new Error('The virtual machine is off');
  return connectTo(system, 'screen');
}
