// A system's disk is its layers, and on top a writable one in an ext4 image of its own.
// The image is what makes `df` and "no space left" follow the size that was chosen.
import { mkdirSync, rmSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { GIGABYTE } from '../../contract/units.ts';
import { run } from '../../os/run.ts';
import type { IdBlock } from '../id-blocks.ts';
import { namesIn, type SystemPlace } from '../layout.ts';
import { mountImage, mountMapped, unmount } from '../linux/mounts.ts';
import { mount } from '../linux/syscalls.ts';
import type { System } from '../protocol.ts';
import { readRecord, storeRecord } from '../records.ts';
import { copyTree } from './copy-tree.ts';
import { flushFileSystem, type LayerStore } from './layers.ts';
import type { Manifest } from './manifest.ts';
import { usedBytesOf, withSpace } from './space.ts';
import { liftWriteLimit } from './write-limit.ts';

export interface SystemRecord extends Manifest {
  spec: System;
}

export const recordPathOf = (system: SystemPlace) => join(system.state, 'system.json');

export const readSystem = (system: SystemPlace) => readRecord<SystemRecord>(recordPathOf(system));

export const storeSystem = (system: SystemPlace, record: SystemRecord) =>
  storeRecord(recordPathOf(system), record);

export function requireSystem(system: SystemPlace) {
  const record = readSystem(system);
  if (!record) throw new Error('The system has no disk on this host');
  return record;
}

/** A new disk or size gets a new file, so the record names either all of the old or all of the new. */
export const imageOf = (system: SystemPlace, { kind, diskGeneration, diskGb }: System) =>
  join(
    system.state,
    kind === 'vm' ? `machine-${diskGeneration}/disk.qcow2` : `disk-${diskGeneration}-${diskGb}g.img`,
  );

/** Where the image is mounted: for as long as the system runs, and briefly when it does not. */
export const mountPointOf = (system: SystemPlace) => join(system.run, 'disk');
export const upperOf = (system: SystemPlace) => join(mountPointOf(system), 'upper');

export async function formatImage(image: string, sizeGb: number) {
  {
    await using file = await open(image, 'w', 0o600);
    await file.truncate(sizeGb * GIGABYTE);
  }
  // With no spare superblocks and its tables left unwritten, an empty image of any size is under 1 MB on the host.
  const layout = 'lazy_itable_init=1,lazy_journal_init=1,nodiscard,num_backup_sb=0,packed_meta_blocks=1';
  await run([
    'mkfs.ext4',
    '-q',
    '-F',
    '-m0',
    '-b4096',
    '-O',
    'sparse_super2,^resize_inode',
    '-E',
    layout,
    image,
  ]);
}

async function mountDisk(system: SystemPlace, spec: System) {
  await mountImage(imageOf(system, spec), mountPointOf(system));
  for (const name of ['upper', 'work']) mkdirSync(join(mountPointOf(system), name), { recursive: true });
}

export async function unmountDisk(system: SystemPlace) {
  await liftWriteLimit(mountPointOf(system));
  await unmount(mountPointOf(system));
}

/** Runs `work` with the writable layer of a stopped system in place. */
export async function withDisk<T>(system: SystemPlace, spec: System, work: () => Promise<T>) {
  mkdirSync(system.run, { recursive: true, mode: 0o711 });
  await unmountDisk(system);
  try {
    await mountDisk(system, spec);
    return await work();
  } finally {
    await unmount(mountPointOf(system));
  }
}

/** Growing in place could lose the disk to a power cut. Copying cannot. */
async function carryOver(system: SystemPlace, from: System, image: string) {
  const target = join(system.run, 'bigger');
  async function copy() {
    try {
      await mountImage(image, target);
      await copyTree(upperOf(system), join(target, 'upper'));
      await flushFileSystem(target);
    } finally {
      await unmount(target);
    }
  }
  try {
    await withDisk(system, from, () => withSpace(system.state, usedBytesOf(mountPointOf(system)), copy));
  } catch (error) {
    await rm(image);
    throw error;
  }
}

export const needsNewImage = (system: SystemPlace, record: SystemRecord | undefined, spec: System) =>
  !record || imageOf(system, record.spec) !== imageOf(system, spec);

/** Makes the stored system match its spec. `source` gives the layers that a new disk starts from. */
export async function ensureDisk(
  layers: LayerStore,
  system: SystemPlace,
  spec: System,
  source: () => Manifest,
) {
  const before = readSystem(system);
  const kept = before?.spec.diskGeneration === spec.diskGeneration ? before : undefined;
  const image = imageOf(system, spec);

  if (needsNewImage(system, before, spec)) {
    mkdirSync(system.state, { recursive: true });
    await unmount(join(system.run, 'bigger'));
    rmSync(image, { force: true });
    await formatImage(image, spec.diskGb);
    if (kept) await carryOver(system, kept.spec, image);
  }
  await layers.holding(() => storeSystem(system, { ...(kept ?? source()), spec }));
  await removeStaleDisks(system);
}

/** Removes the writable disks, of either kind of system, that its record does not name. */
export async function removeStaleDisks(system: SystemPlace) {
  const record = readSystem(system);
  if (!record) return;
  const [current] = relative(system.state, imageOf(system, record.spec)).split('/');
  const stale = namesIn(system.state).filter((name) => /^machine-|\.img$/.test(name) && name !== current);
  await Promise.all(stale.map((name) => rm(join(system.state, name), { recursive: true })));
}

const STAGED = { rootfs: 'rootfs', layers: 'layers', writable: 'writable' };

export const stagedPath = (system: SystemPlace, what: keyof typeof STAGED) => join(system.run, STAGED[what]);

/**
 * Puts the root file system together for runc. Both the layers and the writable image are idmapped,
 * so files stay 0-based on disk, and a saved disk runs under any range's ids.
 */
export async function stageRoot(layers: LayerStore, system: SystemPlace, record: SystemRecord, ids: IdBlock) {
  const [rootfs, lower, writable] = [
    stagedPath(system, 'rootfs'),
    stagedPath(system, 'layers'),
    stagedPath(system, 'writable'),
  ];
  await mountDisk(system, record.spec);
  // Read-only here, a guest cannot make it writable. Some of it is mounted into the guest as it is.
  mountMapped(layers.folder, lower, ids.idMap, { readOnly: true });
  mountMapped(mountPointOf(system), writable, ids.idMap);

  const lowerdir = record.layers.map(({ id }) => join(lower, id)).toReversed();
  // With these three off, a layer is plain files and whiteouts, and can be copied and merged.
  const plain = 'index=off,metacopy=off,redirect_dir=off';
  mkdirSync(rootfs, { recursive: true });
  await mount(
    'overlay',
    rootfs,
    'overlay',
    0,
    `lowerdir=${lowerdir.join(':')},upperdir=${writable}/upper,workdir=${writable}/work,${plain}`,
  );
}

/** Once the system has its own copy of these mounts, the host needs none of them. */
export async function unstageRoot(system: SystemPlace) {
  await Promise.all(Object.values(STAGED).map((name) => unmount(join(system.run, name))));
}
