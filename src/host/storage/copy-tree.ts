import {
  type BigIntStats,
  chmodSync,
  constants,
  lchownSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  renameSync,
  symlinkSync,
} from 'node:fs';
import { lstat, open } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoring, messageOf } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import { lgetxattr, llistxattr, lseek, lsetxattr, mknod, sendfile, utimensat } from '../linux/syscalls.ts';
import { type Cursor, HERE, inSubfolder, openCursor, RAW, terminated } from './cursor.ts';
import { type LayerStore, removeTree, sizeOfTree } from './layers.ts';
import { withSpace } from './space.ts';

const SEEK = { set: 0, data: 3, hole: 4 };
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW] = [-100, 0x100];
const NANOSECONDS = 1_000_000_000n;

/** The most that the kernel gives of an attribute, or of a list of them. */
const scratch = Buffer.alloc(65_536);

function timespec(time: bigint) {
  const fraction = ((time % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
  return [(time - fraction) / NANOSECONDS, fraction];
}

/** The owner comes first, because changing it drops capabilities and the set-id bits. */
function copyAttributes(from: Buffer, to: Buffer, stats: BigIntStats) {
  const [source, target] = [terminated(from), terminated(to)];
  lchownSync(to, Number(stats.uid), Number(stats.gid));
  const names = scratch.toString(RAW, 0, llistxattr(source, scratch, scratch.length)).split('\0');
  for (const name of names.filter(Boolean).map((each) => Buffer.from(`${each}\0`, RAW)))
    lsetxattr(target, name, scratch, lgetxattr(source, name, scratch, scratch.length), 0);
  if (!stats.isSymbolicLink()) chmodSync(to, Number(stats.mode) & 0o7777);
  const times = new BigInt64Array([stats.atimeNs, stats.mtimeNs].flatMap(timespec));
  utimensat(AT_FDCWD, target, times, AT_SYMLINK_NOFOLLOW);
}

function nextData(fd: number, offset: number) {
  try {
    return lseek(fd, offset, SEEK.data);
  } catch (error) {
    return ignoring('ENXIO')(error);
  }
}

/** Holes stay holes. */
async function copyContent(from: Buffer, to: Buffer, size: number) {
  await using source = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  await using target = await open(to, 'wx', 0o600);
  await target.truncate(size);
  let offset = nextData(source.fd, 0);
  while (offset !== undefined) {
    const length = lseek(source.fd, offset, SEEK.hole) - offset;
    for (const { fd } of [source, target]) lseek(fd, offset, SEEK.set);
    offset = nextData(source.fd, offset + (await sendfile(target.fd, source.fd, null, length)));
  }
}

async function copyByCursor(fromRoot: string, toRoot: string, signal?: AbortSignal) {
  mkdirSync(toRoot);
  using from = openCursor(fromRoot);
  using to = openCursor(toRoot);
  // A file with several names waits here, within a short path's reach, until its last name has been met.
  const linked = mkdtempSync(`${toRoot}-links-`);
  const namesLeft = new Map<bigint, bigint>();

  async function copyFile(source: Buffer, target: Buffer, stats: BigIntStats) {
    if (stats.isFile()) await copyContent(source, target, Number(stats.size));
    else if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target);
    else mknod(terminated(target), Number(stats.mode), stats.rdev);
    copyAttributes(source, target, stats);
  }

  async function copyLinked(source: Buffer, target: Buffer, stats: BigIntStats) {
    const waiting = Buffer.from(join(linked, String(stats.ino)));
    if (!namesLeft.has(stats.ino)) await copyFile(source, waiting, stats);
    const left = (namesLeft.get(stats.ino) ?? stats.nlink) - 1n;
    namesLeft.set(stats.ino, left);
    (left > 0n ? linkSync : renameSync)(waiting, target);
  }

  async function copyFolder(source: Cursor, target: Cursor) {
    const own = await lstat(source.at(HERE), { bigint: true });
    for (const name of await source.names()) {
      signal?.throwIfAborted();
      const stats = await lstat(source.at(name), { bigint: true });
      if (stats.isDirectory()) {
        mkdirSync(target.at(name), 0o700);
        await inSubfolder([source, target], name, () => copyFolder(source, target));
      } else await (stats.nlink > 1n ? copyLinked : copyFile)(source.at(name), target.at(name), stats);
    }
    copyAttributes(source.at(HERE), target.at(HERE), own);
  }

  await copyFolder(from, to).finally(() => removeTree(linked));
}

/** Keeps owners, links, holes and extended attributes, and follows no link inside. */
export async function copyTree(from: string, to: string, signal?: AbortSignal) {
  const copy = ['cp', '--archive', '--preserve=xattr', '--reflink=auto', '--no-target-directory', from, to];
  try {
    await run(copy, { signal });
  } catch (error) {
    // `cp` is several times quicker, but goes by whole paths.
    if (!messageOf(error).endsWith('File name too long')) throw error;
    await removeTree(to);
    await copyByCursor(from, to, signal);
  }
}

/** Copies a stored layer into a folder, under its own id, and gives the copy's path. */
export async function copyLayer(layers: LayerStore, id: string, folder: string, signal: AbortSignal) {
  const [from, to] = [layers.pathOf(id), join(folder, id)];
  await withSpace(folder, await sizeOfTree(from), () => copyTree(from, to, signal));
  return to;
}
