// A virtual machine's disk is a chain of qcow2 layers, with a writable one on top. The manifest is what links them.
// A layer's folder also holds what the firmware had stored when it was saved. An ISO is a layer with no disk in it.
import { constants, existsSync, mkdirSync } from 'node:fs';
import { copyFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { syncFolder } from '../../os/durable-file.ts';
import { run } from '../../os/run.ts';
import { namesIn, type SystemPlace } from '../layout.ts';
import type { System } from '../protocol.ts';
import {
  imageOf,
  needsNewImage,
  readSystem,
  removeStaleDisks,
  type SystemRecord,
  storeSystem,
} from '../storage/disk.ts';
import type { LayerStore } from '../storage/layers.ts';
import type { Manifest } from '../storage/manifest.ts';
import { UEFI } from './command.ts';
import { ensureVmPackages } from './packages.ts';

export const FILES = { disk: 'disk.qcow2', iso: 'drive.iso', uefi: 'uefi-variables', tpm: 'tpm-state' };

export function machineOf({ boot }: Manifest) {
  if (boot.init !== 'firmware')
    throw new Error("That is a container's disk, which a virtual machine cannot boot");
  return boot;
}

/** The files of the chain, lowest first. */
export const chainOf = (layers: LayerStore, manifest: Manifest) =>
  manifest.layers
    .filter(({ id }) => id !== machineOf(manifest).iso)
    .map(({ id }) => join(layers.pathOf(id), FILES.disk));

/** All that a machine writes. A new generation has a new folder, so a record names all of the old or all of the new. */
export const writableFolderOf = (system: SystemPlace, spec: System) => dirname(imageOf(system, spec));

async function makeWritable(layers: LayerStore, system: SystemPlace, record: SystemRecord) {
  const folder = writableFolderOf(system, record.spec);
  const { Firmware, Tpm } = machineOf(record).hardware;
  await rm(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await run(['qemu-img', 'create', '-q', '-f', 'qcow2', join(folder, FILES.disk), `${record.spec.diskGb}G`]);

  const saved = (name: string) =>
    record.layers.map(({ id }) => join(layers.pathOf(id), name)).findLast((path) => existsSync(path));
  const copy = (from: string, name: string) => copyFile(from, join(folder, name), constants.COPYFILE_FICLONE);
  if (Firmware === 'uefi') await copy(saved(FILES.uefi) ?? UEFI.variables, FILES.uefi);
  if (Tpm) {
    // An empty file is a new TPM, with secrets of its own.
    const state = record.spec.ownsSavedDisk ? saved(FILES.tpm) : undefined;
    await (state ? copy(state, FILES.tpm) : writeFile(join(folder, FILES.tpm), ''));
  }
  for (const name of [...namesIn(folder), '']) await syncFolder(join(folder, name));
}

/** A bigger size changes only the record. QEMU grows the disk at the next start, inside its jail. */
export async function ensureVmDisk(
  layers: LayerStore,
  system: SystemPlace,
  spec: System,
  source: () => Manifest,
  log: (line: string) => void,
) {
  const before = readSystem(system);
  const fresh = !before || needsNewImage(system, before, spec);
  if (fresh) await ensureVmPackages(machineOf(source()).hardware, log);
  await layers.holding(async () => {
    // A disk never shrinks. A backup can hold one that grew after its database was read.
    const diskGb = fresh ? spec.diskGb : Math.max(spec.diskGb, before.spec.diskGb);
    const record = { ...(fresh ? source() : before), spec: { ...spec, diskGb } };
    if (fresh) await makeWritable(layers, system, record);
    await storeSystem(system, record);
  });
  await removeStaleDisks(system);
}
