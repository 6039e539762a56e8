// A guest can nest folders far deeper than a path may be long, so a walk goes from one open folder to the next.
// Its trees are hostile: no link is followed, and names stay bytes, since they need not be text.
import { closeSync, constants, fstatSync, lstatSync, lutimesSync, openSync } from 'node:fs';
import { readdir } from 'node:fs/promises';

const FOLDER = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;
export const HERE = Buffer.from('.');

/** For paths that are kept as text. It keeps every byte. */
export const RAW = 'latin1';

export const inside = (folder: Buffer, name: Buffer) => Buffer.concat([folder, Buffer.from('/'), name]);
export const terminated = (path: Buffer) => Buffer.concat([path, Buffer.alloc(1)]);

/** The folder that a walk is in. It holds one descriptor at any depth, so one step must end before the next begins. */
export function openCursor(root: string) {
  let fd = openSync(root, FOLDER);
  const above: bigint[] = [];
  const at = (name: Buffer) => inside(Buffer.from(`/proc/self/fd/${fd}`), name);
  const inode = () => fstatSync(fd, { bigint: true }).ino;
  function moveTo(name: Buffer) {
    const next = openSync(at(name), FOLDER);
    closeSync(fd);
    fd = next;
  }

  return {
    /** A short path to an entry, good until the cursor moves. */
    at,
    names: () => readdir(at(HERE), { encoding: 'buffer' }),
    enter(name: Buffer) {
      above.push(inode());
      moveTo(name);
    },
    leave() {
      moveTo(Buffer.from('..'));
      if (inode() !== above.pop()) throw new Error('A folder was moved while it was being read');
    },
    [Symbol.dispose]: () => closeSync(fd),
  };
}

export type Cursor = ReturnType<typeof openCursor>;

/** Runs `work` with each cursor in its folder of that name. After a failure the cursors are of no more use. */
export async function inSubfolder(cursors: Cursor[], name: Buffer, work: () => Promise<void>) {
  for (const cursor of cursors) cursor.enter(name);
  await work();
  for (const cursor of cursors) cursor.leave();
}

/** Notes a folder's times, and gives what puts them back once its entries have changed. */
export function keepTimes(folder: () => Buffer) {
  const { atimeMs, mtimeMs } = lstatSync(folder());
  // As text, because Node takes a number below zero for "now".
  return () => lutimesSync(folder(), String(atimeMs / 1000), String(mtimeMs / 1000));
}

/** The folder at a hostile path below `root`, unless the way there has a link in it or leads out. */
export function folderAt(root: string, names: string[]) {
  let folder: Buffer = Buffer.from(root);
  for (const name of names) {
    if (['', '.', '..'].includes(name)) return undefined;
    folder = inside(folder, Buffer.from(name, RAW));
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  }
  return folder;
}
