// Merges overlayfs layers into one that means the same. The trees are hostile, and at rest.
import type { Stats } from 'node:fs';
import { lstat, rename, unlink } from 'node:fs/promises';
import { ignoring } from '../../os/errors.ts';
import { lgetxattr, lsetxattr } from '../linux/syscalls.ts';
import { type Cursor, HERE, inSubfolder, keepTimes, openCursor, terminated } from './cursor.ts';
import type { Layer } from './manifest.ts';

/** More layers than this make lookups slow, and at last overflow the mount's options. */
const MAX_OWN_LAYERS = 12;

/** How many layers from the top to merge into one. Big, old layers are left alone for as long as can be. */
export function layersToMerge(layers: Layer[]) {
  const own = layers.filter(({ shared }) => !shared).toReversed();
  if (own.length <= MAX_OWN_LAYERS) return 0;
  let [count, bytes] = [0, 0];
  for (const layer of own) {
    if (count >= 2 && layer.bytes > 2 * bytes) break;
    count += 1;
    bytes += layer.bytes;
  }
  return count;
}

const OPAQUE = Buffer.from('trusted.overlay.opaque\0');

const statOf = (path: Buffer) => lstat(path).catch(ignoring('ENOENT'));
const isWhiteout = (stats: Stats) => stats.isCharacterDevice() && stats.rdev === 0;

/** An opaque folder hides whatever lower layers have in it. */
export function isOpaque(folder: Buffer) {
  const value = Buffer.alloc(8);
  try {
    return (
      lgetxattr(terminated(folder), OPAQUE, value, value.length) === 1 &&
      value.toString('latin1', 0, 1) === 'y'
    );
  } catch (error) {
    return ignoring('ENODATA')(error) ?? false;
  }
}

export const makeOpaque = (folder: Buffer) => lsetxattr(terminated(folder), OPAQUE, Buffer.from('y'), 1, 0);

/** Visits a folder's entries, and leaves its times as they were. */
async function eachEntry(folder: Cursor, namesFrom: Cursor, visit: (name: Buffer) => Promise<void>) {
  const restoreTimes = keepTimes(() => folder.at(HERE));
  for (const name of await namesFrom.names()) await visit(name);
  restoreTimes();
}

/** Moves into `upper` whatever shows through it from `lower`. */
function absorb(upper: Cursor, lower: Cursor): Promise<void> {
  return eachEntry(upper, lower, async (name) => {
    const covering = await statOf(upper.at(name));
    if (!covering) return rename(lower.at(name), upper.at(name));
    if (!covering.isDirectory() || isOpaque(upper.at(name))) return undefined;

    const wasFolder = (await lstat(lower.at(name))).isDirectory();
    if (wasFolder) await inSubfolder([upper, lower], name, () => absorb(upper, lower));
    if (!wasFolder || isOpaque(lower.at(name))) makeOpaque(upper.at(name));
    return undefined;
  });
}

/** Those of the layers, given highest first, whose folders of this name overlayfs would merge. */
async function layersMerging(name: Buffer, layers: Cursor[]) {
  const merging: Cursor[] = [];
  for (const layer of layers) {
    const stats = await statOf(layer.at(name));
    if (!stats) continue;
    if (stats.isDirectory()) merging.push(layer);
    if (!stats.isDirectory() || isOpaque(layer.at(name))) break;
  }
  return merging;
}

/** In a folder that no lower layer has, overlayfs would list a whiteout as a file that cannot be opened. */
function dropIdleWhiteouts(folder: Cursor, beneath: Cursor[]): Promise<void> {
  return eachEntry(folder, folder, async (name) => {
    const stats = await lstat(folder.at(name));
    if (stats.isDirectory()) {
      const merging = isOpaque(folder.at(name)) ? [] : await layersMerging(name, beneath);
      return inSubfolder([folder, ...merging], name, () => dropIdleWhiteouts(folder, merging));
    }
    if (!isWhiteout(stats)) return undefined;
    const hidden = await Promise.all(beneath.map((layer) => statOf(layer.at(name))));
    return hidden.some(Boolean) ? undefined : unlink(folder.at(name));
  });
}

/** Merges `lowers` into `top`, using them up. `beneath` are the layers that stay. Both lists are highest first. */
export async function mergeLayers(top: string, lowers: string[], beneath: string[]) {
  using upper = openCursor(top);
  for (const path of lowers) {
    using lower = openCursor(path);
    await absorb(upper, lower);
  }
  const staying = beneath.map(openCursor);
  await dropIdleWhiteouts(upper, staying).finally(() => staying.forEach((each) => each[Symbol.dispose]()));
}
