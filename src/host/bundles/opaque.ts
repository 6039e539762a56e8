// A folder that was deleted and made again hides what lower layers have in it. Its mark is an attribute that only
// the host's root can set, so it cannot come out of a sandbox. Such folders travel as a list of paths instead.
import { lstat, readdir, readFile, writeFile } from 'node:fs/promises';
import { MEGABYTE } from '../../contract/units.ts';
import { folderAt, inside, RAW } from '../storage/cursor.ts';
import { isOpaque, makeOpaque } from '../storage/merge.ts';

const MAX_LIST_BYTES = 16 * MEGABYTE;

async function* opaqueUnder(folder: Buffer, prefix: string): AsyncIterable<string> {
  for (const entry of await readdir(folder, { encoding: RAW, withFileTypes: true })) {
    const path = prefix + entry.name;
    if (!entry.isDirectory() || path === 'dev') continue;
    const child = inside(folder, Buffer.from(entry.name, RAW));
    if (isOpaque(child)) yield path;
    yield* opaqueUnder(child, `${path}/`);
  }
}

export async function writeOpaqueList(root: string, list: string) {
  let text = '';
  for await (const path of opaqueUnder(Buffer.from(root), '')) text += `${path}\0`;
  await writeFile(list, text, RAW);
}

/** Both are hostile, and at rest. No link is followed, to the list or on the way to a folder. */
export async function applyOpaqueList(root: string, list: string) {
  const stats = await lstat(list).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_LIST_BYTES) throw new Error('It has no list of replaced folders');
  for (const path of new Set((await readFile(list, RAW)).split('\0').filter(Boolean))) {
    const folder = folderAt(root, path.split('/'));
    if (!folder) throw new Error('It lists a replaced folder that is not one of its own');
    makeOpaque(folder);
  }
}
