import { once } from 'node:events';
import { mkdirSync, renameSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../../os/errors.ts';
import type { Caller } from '../calls.ts';
import { type Layout, namesIn, type RangePlace, type SystemPlace } from '../layout.ts';
import type { WithLocks } from '../locks.ts';
import type { Input, InventoriedSystem, Result } from '../protocol.ts';
import { readRecord, storeRecord } from '../records.ts';
import { copyLayer } from '../storage/copy-tree.ts';
import { readSystem, type SystemRecord } from '../storage/disk.ts';
import { FOLDS_SUFFIX, foldTree, isDeep } from '../storage/folds.ts';
import { type LayerStore, newLayerId, removeTree } from '../storage/layers.ts';
import type { Manifest } from '../storage/manifest.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';
import { sendTar } from '../storage/tar-out.ts';
import { SYSTEMS, TAR_OPTIONS } from './archive.ts';
import type { Keeper, Keeping } from './keeper.ts';

interface Parts {
  layout: Layout;
  withLocks: WithLocks;
  layers: LayerStore;
  savedDisks: SavedDisks;
  keeper: Keeper;
}

interface Stored {
  path: string;
  manifest: Manifest;
}

function imagesIn({ state }: Layout) {
  const names = namesIn(join(state, 'images')).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => {
    const manifest = readRecord<Manifest>(join(state, 'images', name));
    return manifest ? [{ path: join('images', name), id: basename(name, '.json'), manifest }] : [];
  });
}

interface Source {
  system: SystemPlace;
  record: SystemRecord;
  diskId: string;
}

type Failures = Result<'packBackup'>['failures'];

/** As of one instant if that can be had. Else each is copied alone, so that one's failure costs no other. */
async function copySystems(savedDisks: SavedDisks, sources: Source[], draft: string, signal: AbortSignal) {
  const failures: Failures = [];
  async function attempt(together: Source[]): ReturnType<SavedDisks['copy']> {
    const folder = join(draft, newLayerId());
    mkdirSync(folder);
    try {
      return await savedDisks.copy(together, folder, signal, () => {});
    } catch (error) {
      signal.throwIfAborted();
      await removeTree(folder);
      const copies = [];
      for (const source of together) {
        if (together.length > 1) copies.push(...(await attempt([source])));
        else failures.push({ systemId: source.system.id, failure: messageOf(error) });
      }
      return copies;
    }
  }
  return { copies: await attempt(sources), failures };
}

/** One range at a time, so that the host needs room for a copy of no more than that. */
const packRange = (
  { layers, withLocks, savedDisks }: Parts,
  keeping: Keeping,
  range: RangePlace,
  systems: InventoriedSystem[],
  caller: Caller,
) =>
  layers.withDraft(async (draft) => {
    const sources: Source[] = [];
    const missing: Failures = [];
    const { copies, failures } = await withLocks(
      systems.map(({ id }) => `${range.id}/${id}`),
      () => {
        for (const { id, diskGeneration, hasDisk } of systems) {
          const system = keeping.placeOf(range.system(id), diskGeneration);
          const record = readSystem(system);
          if (record) sources.push({ system, record, diskId: `disk-${newLayerId()}` });
          else if (hasDisk) missing.push({ systemId: id, failure: 'The system has no disk on this host' });
        }
        return copySystems(savedDisks, sources, draft, caller.signal);
      },
    );
    await keeping.letGo(range.id);

    mkdirSync(join(draft, 'layers'));
    mkdirSync(join(draft, SYSTEMS));
    const trees = copies.flatMap((copy) => copy.trees);
    for (const { id, path } of trees) {
      renameSync(path, join(draft, 'layers', id));
      if (await isDeep(join(draft, 'layers', id))) await foldTree(join(draft, 'layers', id));
    }
    const needed = new Set<string>();
    for (const { system, record, diskId } of sources) {
      const { layers: own, boot } = copies.find((copy) => copy.diskId === diskId)?.disk ?? record;
      const saved: SystemRecord = { layers: own, boot, spec: record.spec };
      await storeRecord(join(draft, SYSTEMS, range.id, `${system.id}.json`), saved);
      for (const { id } of own) needed.add(id);
    }
    for (const { id } of trees) needed.delete(id);
    await sendTar([...TAR_OPTIONS, `--directory=${draft}`, 'layers', SYSTEMS], caller);
    return { needed, failures: [...missing, ...failures] };
  });

const packDeepLayer = (layers: LayerStore, id: string, caller: Caller) =>
  layers.withDraft(async (draft) => {
    mkdirSync(join(draft, 'layers'));
    await foldTree(await copyLayer(layers, id, join(draft, 'layers'), caller.signal));
    await sendTar(
      [...TAR_OPTIONS, `--directory=${draft}`, `layers/${id}`, `layers/${id}${FOLDS_SUFFIX}`],
      caller,
    );
  });

const packStored = ({ layout, layers }: Parts, manifests: Stored[], layerIds: Set<string>, caller: Caller) =>
  layers.withDraft(async (draft) => {
    for (const { path, manifest } of manifests) await storeRecord(join(draft, 'records', path), manifest);
    mkdirSync(join(draft, 'records'), { recursive: true });
    const list = join(draft, 'list');
    const shallow = [];
    for (const id of layerIds) {
      if (await isDeep(layers.pathOf(id))) await packDeepLayer(layers, id, caller);
      else shallow.push(`layers/${id}\n`);
    }
    await writeFile(list, shallow);
    const sources = [
      `--directory=${draft}/records`,
      '.',
      `--directory=${layout.state}`,
      `--files-from=${list}`,
    ];
    await sendTar([...TAR_OPTIONS, ...sources], caller);
  });

async function packBackup(
  parts: Parts,
  keeping: Keeping,
  { ranges, diskIds }: Input<'packBackup'>,
  caller: Caller,
) {
  const { layout } = parts;
  const disks = diskIds.flatMap((id) => {
    const manifest = keeping.savedDisk(id);
    return manifest ? { path: join('disks', `${id}.json`), manifest } : [];
  });

  const layerIds = new Set(disks.flatMap(({ manifest }) => manifest.layers.map(({ id }) => id)));
  const failures: Failures = [];
  for (const [index, { rangeId, systems }] of ranges.entries()) {
    caller.log(`Range ${index + 1} of ${ranges.length}`);
    const packed = await packRange(parts, keeping, layout.range(rangeId), systems, caller);
    for (const id of packed.needed) layerIds.add(id);
    failures.push(...packed.failures);
  }

  // Images that nothing uses can be built again. The tools are what lets a system start before that.
  const images = imagesIn(layout).filter(({ id, manifest }) =>
    id === 'guest-tools' ? layerIds.size > 0 : manifest.layers.every((layer) => layerIds.has(layer.id)),
  );
  for (const { id } of images.flatMap(({ manifest }) => manifest.layers)) layerIds.add(id);
  caller.log('Images, snapshots and templates');
  await packStored(parts, [...disks, ...images], layerIds, caller);
  return { failures };
}

/** A backup has all that is stored kept, reads the database, and then has packed what that names. */
export function createBackups(parts: Parts) {
  const begun = new Map<string, { keeping: Keeping; log: Caller['log']; packing?: Promise<unknown> }>();
  return {
    keep: ({ signal, emit, log }: Caller) =>
      parts.keeper.whileKeeping(async (keeping) => {
        const backupId = `backup-${newLayerId()}`;
        begun.set(backupId, { keeping, log });
        emit({ type: 'keeping', backupId });
        if (!signal.aborted) await once(signal, 'abort');
        const packing = begun.get(backupId)?.packing;
        begun.delete(backupId);
        await packing?.catch(() => {});
      }),

    pack: (inventory: Input<'packBackup'>, caller: Caller) => {
      const backup = begun.get(inventory.backupId);
      if (!backup || backup.packing) throw new Error('That backup has ended');
      return (backup.packing = packBackup(parts, backup.keeping, inventory, { ...caller, log: backup.log }));
    },
  };
}
