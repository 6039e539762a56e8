import { join } from 'node:path';
import { removeDurable } from '../../os/durable-file.ts';
import { isRunning } from '../containers/boot-record.ts';
import { type Layout, namesIn, type SystemPlace } from '../layout.ts';
import { whileFrozen } from '../linux/cgroups.ts';
import { readRecord, storeRecord } from '../records.ts';
import { whilePaused } from '../vms/pause.ts';
import { copyWritable, ejected, mergeChain } from '../vms/saving.ts';
import { copyTree } from './copy-tree.ts';
import { mountPointOf, requireSystem, type SystemRecord, upperOf, withDisk } from './disk.ts';
import { type LayerStore, newLayerId, sizeOfTree } from './layers.ts';
import type { Layer, Manifest } from './manifest.ts';
import { layersToMerge, mergeLayers } from './merge.ts';
import { assertSpace, usedBytesOf, withSpace } from './space.ts';

interface SavedDisk extends Manifest {
  /** What saving it added to the store. */
  bytes: number;
}

/** A disk that is ready to be named, with the new layers that it brings. */
interface Finished {
  diskId: string;
  disk: SavedDisk;
  trees: { id: string; path: string }[];
}

interface Wanted {
  system: SystemPlace;
  diskId: string;
  withoutIso?: boolean;
}

/** A system, and the folder that its writable layer is copied to. */
interface Copy extends Wanted {
  record: SystemRecord;
  path: string;
}

type Log = (line: string) => void;

const isVm = ({ record }: Copy) => record.spec.kind === 'vm';

export function createSavedDisks(layout: Layout, layers: LayerStore) {
  const pathOf = (diskId: string) => join(layout.state, 'disks', `${diskId}.json`);
  const read = (diskId: string) => readRecord<SavedDisk>(pathOf(diskId));

  /** Copies the writable layers while every running system among them stands still. */
  async function copyTogether(copies: Copy[], signal: AbortSignal, log: Log) {
    const copy = ({ system, record, path }: Copy): Promise<unknown> =>
      record.spec.kind === 'vm'
        ? copyWritable(system, record, path, signal)
        : withSpace(layers.folder, usedBytesOf(mountPointOf(system)), () =>
            copyTree(upperOf(system), path, signal),
          );
    const running = copies.filter(({ system }) => isRunning(system));
    const containers = running.filter((each) => !isVm(each)).map(({ system }) => system.group);
    const machines = running.filter(isVm).map(({ system }) => system);
    await whileFrozen(containers, () =>
      whilePaused(machines, log, async () => {
        for (const each of running) await copy(each);
      }),
    );
    for (const each of copies.filter((other) => !running.includes(other))) {
      await (isVm(each) ? copy(each) : withDisk(each.system, each.record.spec, () => copy(each)));
    }
  }

  /** `absorbed` and `kept` are both highest first. */
  async function mergeTrees(top: string, absorbed: Layer[], kept: Layer[], signal: AbortSignal) {
    for (const layer of absorbed) await copyTree(layers.pathOf(layer.id), `${top}-${layer.id}`, signal);
    await mergeLayers(
      top,
      absorbed.map((layer) => `${top}-${layer.id}`),
      kept.map((layer) => layers.pathOf(layer.id)),
    );
  }

  /** The disk that a copied writable layer makes with the layers under it, merged if that would be too deep. */
  async function stack(copy: Copy, signal: AbortSignal) {
    const { record, path: top } = copy;
    const { layers: under, boot } = isVm(copy) && copy.withoutIso ? ejected(record) : record;
    if (namesIn(top).length === 0) return { disk: { layers: under, boot, bytes: 0 }, trees: [] };

    const id = newLayerId();
    let bytes = await sizeOfTree(top);
    const merging = Math.max(0, layersToMerge([...under, { id, bytes }]) - 1);
    const kept = under.slice(0, under.length - merging);
    if (merging > 0) {
      const absorbed = under.slice(kept.length).toReversed();
      assertSpace(
        layers.folder,
        absorbed.reduce((sum, layer) => sum + layer.bytes, 0),
      );
      await (isVm(copy)
        ? mergeChain(layers, top, absorbed, { place: layout.range(copy.diskId), signal })
        : mergeTrees(top, absorbed, kept.toReversed(), signal));
      bytes = await sizeOfTree(top);
    }
    return { disk: { layers: [...kept, { id, bytes }], boot, bytes }, trees: [{ id, path: top }] };
  }

  const store = (finished: Finished[]) =>
    layers.holding(async () => {
      await layers.adopt(finished.flatMap(({ trees }) => trees));
      for (const { diskId, disk } of finished) await storeRecord(pathOf(diskId), disk);
    });

  /** The systems' disks as of one instant, with their new layers in `draft`. */
  async function copyAll(wanted: Wanted[], draft: string, signal: AbortSignal, log: Log) {
    const copies = wanted.map((each) => ({
      ...each,
      record: requireSystem(each.system),
      path: join(draft, each.diskId),
    }));
    await copyTogether(copies, signal, log);
    const stacked: Finished[] = [];
    for (const copy of copies) stacked.push({ diskId: copy.diskId, ...(await stack(copy, signal)) });
    return stacked;
  }

  const saveAll = (wanted: Wanted[], signal: AbortSignal, log: Log) =>
    layers.withDraft(async (draft) => store(await copyAll(wanted, draft, signal, log)));

  return {
    read,
    store,
    copy: copyAll,

    async save(wanted: Wanted[], signal: AbortSignal, log: Log) {
      // A set that a crash left half saved is saved again whole, so that it is of one instant.
      if (!wanted.every(({ diskId }) => read(diskId))) await saveAll(wanted, signal, log);
      return wanted.map(({ diskId }) => ({ diskId, bytes: read(diskId)?.bytes ?? 0 }));
    },

    async remove(diskIds: string[]) {
      await Promise.all(diskIds.map((diskId) => removeDurable(pathOf(diskId))));
      await layers.collect();
    },
  };
}

export type SavedDisks = ReturnType<typeof createSavedDisks>;
