// Saved disks on their way out, into a bundle.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DiskSet } from '../../contract/exchange/bundles/disks.ts';
import { IDS_PER_RANGE } from '../linux/namespaces.ts';
import { copyLayer } from '../storage/copy-tree.ts';
import { FOLDS_SUFFIX, foldTree, isDeep } from '../storage/folds.ts';
import { type LayerStore, removeTree } from '../storage/layers.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';
import { type Receiver, sendTar } from '../storage/tar-out.ts';
import { MEMBERS, TAR_OPTIONS } from './layer-archive.ts';
import { writeOpaqueList } from './opaque.ts';

const gone = () => new Error('A saved disk is no longer on this host');

/** The disks, and their layers with each one once. The same ids always give the same order. */
function gather(savedDisks: SavedDisks, diskIds: string[]) {
  const disks = diskIds.map((diskId) => {
    const disk = savedDisks.read(diskId);
    if (!disk) throw gone();
    return disk;
  });
  const byId = new Map(disks.flatMap(({ layers }) => layers).map((layer) => [layer.id, layer]));
  return { disks, layers: [...byId.values()] };
}

export function describeDisks(savedDisks: SavedDisks, diskIds: string[]): DiskSet {
  const { disks, layers } = gather(savedDisks, diskIds);
  const placeOf = (id: string) => layers.findIndex((layer) => layer.id === id);
  return {
    architecture: process.arch,
    layers: layers.map(({ bytes, shared = false }) => ({ bytes, shared })),
    disks: disks.map(({ layers: own, boot }) => ({
      layers: own.map(({ id }) => placeOf(id)),
      boot: boot.init === 'firmware' ? { ...boot, iso: boot.iso ? placeOf(boot.iso) : undefined } : boot,
    })),
  };
}

interface Export extends Receiver {
  diskIds: string[];
  layer: number;
}

/** Overlayfs makes its marks for deleted files as the host's root, which on disk is the id after a range's last. */
const OWNERS = { file: 'owners', map: `+${IDS_PER_RANGE} +0\n` };

const packCommand = (draft: string, store: string, members: string[], id: string) => [
  ...TAR_OPTIONS,
  `--owner-map=${join(draft, OWNERS.file)}`,
  `--group-map=${join(draft, OWNERS.file)}`,
  // A system gets a /dev of its own at every boot, and no sandbox could make the devices in this one.
  '--anchored',
  `--exclude=${id}/dev/*`,
  `--transform=s,^${id},${MEMBERS.root},S`,
  `--directory=${draft}`,
  MEMBERS.opaque,
  `--directory=${store}`,
  ...members,
];

export const exportLayer = (layers: LayerStore, savedDisks: SavedDisks, job: Export) =>
  layers.withDraft(async (draft) => {
    const id = gather(savedDisks, job.diskIds).layers[job.layer]?.id;
    if (!id) throw new Error('These disks have no such layer');
    const deep = await isDeep(layers.pathOf(id));
    if (deep) {
      const copy = await copyLayer(layers, id, draft, job.signal);
      await removeTree(join(copy, 'dev'));
      await foldTree(copy);
    }
    const [store, members] = deep ? [draft, [id, id + FOLDS_SUFFIX]] : [layers.folder, [id]];
    await writeOpaqueList(join(store, id), join(draft, MEMBERS.opaque));
    await writeFile(join(draft, OWNERS.file), OWNERS.map);

    await sendTar(packCommand(draft, store, members, id), job).finally(() => {
      if (!layers.has(id)) throw gone();
    });
  });
