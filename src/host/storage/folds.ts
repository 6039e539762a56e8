// tar cannot unpack a path of over 4,096 bytes. So a deep tree travels folded: its deep folders are moved up into
// one folder at its top, and a list beside the tree says where each belongs. Other trees travel as they are.
import { lstatSync, mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { lstat, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MEGABYTE } from '../../contract/units.ts';
import { run } from '../../os/run.ts';
import { folderAt, HERE, inside, inSubfolder, keepTimes, openCursor, RAW } from './cursor.ts';
import { newLayerId } from './layers.ts';

/** In bytes. A folder whose path is longer than `FOLD_AT` is moved, which leaves every path well short of `DEEP`. */
const [FOLD_AT, DEEP] = [2048, 3000];
const MAX_LIST_BYTES = 256 * MEGABYTE;

export const FOLDS_SUFFIX = '.folds';

export const isDeep = async (root: string) =>
  (await run(['find', '.', '-path', `${'?'.repeat(DEEP)}*`, '-print', '-quit'], { cwd: root })) !== '';

/** Changes the tree, so it must be a copy. The list is the top folder's name, then each moved folder's former path. */
export async function foldTree(root: string) {
  const holder = `.folded-${newLayerId()}`;
  const formerPaths: string[] = [];
  using cursor = openCursor(root);
  const restoreRootTimes = keepTimes(() => Buffer.from(root));
  mkdirSync(join(root, holder));

  async function visit(prefix: string) {
    for (const name of await cursor.names()) {
      const path = prefix + name.toString(RAW);
      if (path === holder || !(await lstat(cursor.at(name))).isDirectory()) continue;
      const moved = path.length > FOLD_AT ? `${holder}/${formerPaths.push(path) - 1}` : undefined;
      await inSubfolder([cursor], name, () => visit(`${moved ?? path}/`));
      if (!moved) continue;
      const restoreTimes = keepTimes(() => cursor.at(HERE));
      renameSync(cursor.at(name), join(root, moved));
      restoreTimes();
    }
  }

  await visit('');
  restoreRootTimes();
  await writeFile(root + FOLDS_SUFFIX, [holder, ...formerPaths].join('\0'), RAW);
}

/** Puts a folded tree together again, and leaves any other alone. Tree and list are hostile, and at rest. */
export async function unfoldTree(root: string) {
  const list = root + FOLDS_SUFFIX;
  const stats = lstatSync(list, { throwIfNoEntry: false });
  if (!stats) return;
  const damaged = new Error('Its list of deep folders is damaged');
  if (!stats.isFile() || stats.size > MAX_LIST_BYTES) throw damaged;
  const [holder = '', ...formerPaths] = (await readFile(list, RAW)).split('\0');
  const top = holder.includes('/') ? undefined : folderAt(root, [holder]);
  if (!top) throw damaged;

  const restoreRootTimes = keepTimes(() => Buffer.from(root));
  // The last first, so that each goes into a folder that is still near the top.
  for (const [number, path] of [...formerPaths.entries()].toReversed()) {
    const names = path.split('/');
    const [name = '', parent] = [names.pop(), folderAt(root, names)];
    if (!parent || ['', '.', '..'].includes(name)) throw damaged;
    const restoreTimes = keepTimes(() => parent);
    await rename(inside(top, Buffer.from(String(number))), inside(parent, Buffer.from(name, RAW)));
    restoreTimes();
  }
  rmdirSync(top);
  restoreRootTimes();
  await rm(list);
}
