// The two kinds of system, behind the same verbs.
import type { SystemKind } from '../contract/ranges/systems/virtual-machines.ts';
import type { BootRecord } from './containers/boot-record.ts';
import * as containers from './containers/lifecycle.ts';
import type { Catalog } from './images/catalog.ts';
import type { RangePlace, SystemPlace } from './layout.ts';
import type { System } from './protocol.ts';
import { ensureDisk, readSystem } from './storage/disk.ts';
import type { LayerStore } from './storage/layers.ts';
import type { Manifest } from './storage/manifest.ts';
import type { Accelerator } from './vms/accelerator.ts';
import { ensureVmDisk } from './vms/disk.ts';
import { awaitVm, clearIfVmEnded, startVm, stopVm, wasVmPoweredOff } from './vms/lifecycle.ts';
import { updateVm } from './vms/update.ts';

type Log = (line: string) => void;

interface Host {
  layers: LayerStore;
  catalog: Catalog;
  accelerator: Accelerator;
}

interface Kind {
  ensureDisk(
    layers: LayerStore,
    system: SystemPlace,
    spec: System,
    source: () => Manifest,
    log: Log,
  ): Promise<void>;
  start(range: RangePlace, system: SystemPlace, host: Host, log: Log): Promise<void>;
  /** Whether it came up in reasonable time. */
  awaitUp(range: RangePlace, system: SystemPlace, signal: AbortSignal, log: Log): Promise<boolean>;
  /** Whether the running system took the change. */
  update(range: RangePlace, system: SystemPlace, boot: BootRecord, spec: System): Promise<boolean>;
  stop(system: SystemPlace, graceful: boolean, signal: AbortSignal, log: Log): Promise<void>;
  wasPoweredOff(system: SystemPlace, boot: BootRecord): boolean;
  clearIfEnded(system: SystemPlace): Promise<void>;
}

export const KINDS: Record<SystemKind, Kind> = {
  container: {
    ensureDisk,
    start: (range, system, { layers, catalog }) =>
      containers.startSystem(range, system, layers, catalog.tools()),
    async awaitUp(range, system, signal, log) {
      const answered = await containers.awaitSystem(range, system, signal);
      if (answered) log('It answers on SSH');
      return answered;
    },
    update: containers.updateSystem,
    stop: containers.stopSystem,
    wasPoweredOff: containers.wasPoweredOff,
    clearIfEnded: containers.clearIfEnded,
  },
  vm: {
    ensureDisk: ensureVmDisk,
    start: startVm,
    awaitUp: awaitVm,
    update: updateVm,
    stop: stopVm,
    wasPoweredOff: wasVmPoweredOff,
    clearIfEnded: clearIfVmEnded,
  },
};

export const kindOf = (system: SystemPlace) => KINDS[readSystem(system)?.spec.kind ?? 'container'];
