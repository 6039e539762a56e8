// Makes a layer of what a virtual machine has written.
import { chownSync, chmodSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, type RangePlace, type SystemPlace } from '../layout.ts';
import { copyTree } from '../storage/copy-tree.ts';
import type { SystemRecord } from '../storage/disk.ts';
import { type LayerStore, sizeOfTree } from '../storage/layers.ts';
import type { Layer, Manifest } from '../storage/manifest.ts';
import { withSpace } from '../storage/space.ts';
import { FILES, machineOf, writableFolderOf } from './disk.ts';
import { inWorkshop, takeFile } from './workshop.ts';

export async function copyWritable(
  system: SystemPlace,
  { spec }: SystemRecord,
  to: string,
  signal: AbortSignal,
) {
  const folder = writableFolderOf(system, spec);
  await withSpace(folder, await sizeOfTree(folder), () => copyTree(folder, to, signal));
  // A jail that holds a layer open for reading must not be able to open it again for writing.
  for (const name of namesIn(to)) {
    chownSync(join(to, name), 0, 0);
    chmodSync(join(to, name), 0o600);
  }
}

export function ejected(manifest: Manifest): Manifest {
  const { iso, ...boot } = machineOf(manifest);
  return { layers: manifest.layers.filter(({ id }) => id !== iso), boot };
}

const nodeOf = (filename: string, backing: object | null) => ({
  driver: 'qcow2',
  file: { driver: 'file', filename },
  backing,
});

/** Folds the layers in `absorbed`, highest first, into the one in the folder `top`. */
export async function mergeChain(
  layers: LayerStore,
  top: string,
  absorbed: Layer[],
  { place, signal }: { place: RangePlace; signal: AbortSignal },
) {
  const folder = `${top}-merging`;
  const names = [...absorbed.map(({ id }) => id).toReversed(), 'top'];
  const [lowest = '', ...higher] = names;
  mkdirSync(folder);
  for (const { id } of absorbed)
    await copyTree(join(layers.pathOf(id), FILES.disk), join(folder, id), signal);
  renameSync(join(top, FILES.disk), join(folder, 'top'));

  await inWorkshop({ place, folder, signal }, async (tool) => {
    for (const name of higher)
      await tool([
        'qemu-img',
        'commit',
        '-q',
        '-d',
        `json:${JSON.stringify(nodeOf(name, nodeOf(lowest, null)))}`,
      ]);
  });
  takeFile(join(folder, lowest), join(top, FILES.disk));
}
