// An upload is written beside its file first, so that one which breaks off leaves nothing and harms nothing.
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { nanoid } from 'nanoid';
import type { OpenMode, SFTPWrapper, Stats } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import { readFile } from './read.ts';

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Not `join`, which would cancel a `..` against a folder that is itself a link. */
const beside = (path: string, name: string) => `${posix.dirname(path)}/${name}`;

/** Where a path leads through symbolic links, and what is there if anything is. */
async function followLinks(sftp: SFTPWrapper, start: string) {
  let path = start;
  for (let links = 0; links <= MAX_LINKS; links += 1) {
    const stats = await promisify(sftp.lstat.bind(sftp))(path).catch(() => undefined);
    if (!stats?.isSymbolicLink()) return { path, stats };
    const target = await promisify(sftp.readlink.bind(sftp))(path);
    path = posix.isAbsolute(target) ? target : beside(path, target);
  }
  throw new ApiError('wrong_state', `${start} is a link that leads round in a circle`);
}

/** Gives how many bytes it wrote. */
async function writeInto(sftp: SFTPWrapper, path: string, flags: OpenMode, mode: number, content: Readable) {
  const open = promisify<string, OpenMode, { mode: number }, Buffer>(sftp.open.bind(sftp));
  const write = promisify(sftp.write.bind(sftp));
  const handle = await open(path, flags, { mode });
  let position = 0;
  for await (const chunk of content.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    await write(handle, chunk, 0, chunk.length, position);
    position += chunk.length;
  }
  await promisify(sftp.close.bind(sftp))(handle);
  return position;
}

/** Puts the draft in the file's place in one step, with its owner and mode. Rejects if the system allows no such thing. */
async function swap(sftp: SFTPWrapper, draft: string, path: string, { uid, gid, mode }: Stats) {
  // A change of owner clears the setuid bit, so it comes first.
  await promisify(sftp.chown.bind(sftp))(draft, uid, gid);
  await promisify(sftp.chmod.bind(sftp))(draft, mode & 0o7777);
  await promisify(sftp.ext_openssh_rename.bind(sftp))(draft, path);
}

async function copyOver(sftp: SFTPWrapper, draft: string, path: string, { mode }: Stats) {
  const size = await writeInto(sftp, path, 'r+', mode, await readFile(sftp, draft));
  await promisify(sftp.setstat.bind(sftp))(path, { size });
  // A write clears the setuid bit, and only the owner can set it again.
  await promisify(sftp.chmod.bind(sftp))(path, mode & 0o7777).catch(() => {});
  await promisify(sftp.unlink.bind(sftp))(draft);
}

/** Writing in place keeps links, ACLs and extended attributes. A running program or a read-only file takes a swap. */
const replace = (sftp: SFTPWrapper, draft: string, path: string, old: Stats) =>
  copyOver(sftp, draft, path, old).catch(() => swap(sftp, draft, path, old));

export async function writeFile(sftp: SFTPWrapper, named: string, content: Readable, mayReplace: boolean) {
  const { path, stats: old } = await followLinks(sftp, named);
  if (old && !old.isFile()) throw new ApiError('wrong_state', `${named} is not an ordinary file`);
  if ((old || path !== named) && !mayReplace)
    throw new ApiError('conflict', `${posix.basename(named)} is already there`);

  const draft = beside(path, `.upload-${nanoid(10)}`);
  try {
    await writeInto(sftp, draft, 'wx', old ? 0o600 : 0o644, content);
    await (old ? replace(sftp, draft, path, old) : promisify(sftp.rename.bind(sftp))(draft, path));
  } catch (error) {
    // A browser reads the refusal only once it has sent everything.
    content.resume();
    await promisify(sftp.unlink.bind(sftp))(draft).catch(() => {});
    throw error;
  }
}
