import { join } from 'node:path';
import type { RangePlace, SystemPlace } from '../layout.ts';
import { isAlive, type ProcessRef } from '../linux/processes.ts';
import type { System } from '../protocol.ts';
import { noteRecord, readRecord } from '../records.ts';
import type { Boot, Layer } from '../storage/manifest.ts';

/** One boot of a system. It is written when the system has started, and removed when it is stopped. */
export interface BootRecord {
  process: ProcessRef;
  startedAt: number;
  init: Boot['init'];
  /** What the running system has been given. */
  spec: System;
  /** Mounted in it beside its disk, and so not to be collected. */
  layers: Layer[];
  /** Of a virtual machine. Its cables are links in the router, by the position of their interface. */
  machine?: { kvm: boolean; taps: string[] };
  /** Set once it has ended by itself and been cleared away. */
  poweredOff?: boolean;
  lastWords?: string;
}

export const bootRecordPath = (system: SystemPlace) => join(system.run, 'boot.json');

export const readBoot = (system: SystemPlace) => readRecord<BootRecord>(bootRecordPath(system));

export const noteBoot = (system: SystemPlace, record: BootRecord) =>
  noteRecord(bootRecordPath(system), record);

export const isRunning = (system: SystemPlace) => isAlive(readBoot(system)?.process);

export const SSH_PORT = 22;

/** Beside an OCI image's entry point, our sshd keeps out of the way of one that the image may bring. */
export const sshPortOf = (boot: BootRecord | undefined) => (boot?.init === 'entrypoint' ? 65_022 : SSH_PORT);

/** The system that was booted with this address. */
export const systemAt = (range: RangePlace, address: string) =>
  range
    .systemIds()
    .map(range.system)
    .find((system) => readBoot(system)?.spec.interfaces.some((each) => each.address === address));

export function sshPortAt(range: RangePlace, address: string) {
  const system = systemAt(range, address);
  return sshPortOf(system && readBoot(system));
}
