import { once } from 'node:events';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import type { FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import { type FolderEntry, MAX_LISTED } from '../../../contract/ranges/systems/files.ts';
import { isEndOfFolder } from './sftp.ts';

/** Well above what any file system allows. Whoever is root in a system chooses what its SFTP server says. */
const [MAX_NAME, MAX_PATH] = [1024, 4096];

function bounded(name: string, limit: number) {
  if (name.length > limit)
    throw new ApiError('system_refused', 'The system gave a name that no file can have');
  return name;
}

/** Stops early, since a folder can be of any size. */
async function namesIn(sftp: SFTPWrapper, folder: string) {
  const handle = await promisify(sftp.opendir.bind(sftp))(folder);
  const readMore = promisify<Buffer, FileEntryWithStats[]>(sftp.readdir.bind(sftp));
  const found: Pick<FileEntryWithStats, 'filename' | 'attrs'>[] = [];
  try {
    while (found.length <= MAX_LISTED) {
      // An entry's long name and extended attributes may be of any size too, so they are not kept.
      for (const { filename, attrs } of await readMore(handle))
        found.push({
          filename: bounded(filename, MAX_NAME),
          attrs: Object.assign(attrs, { extended: undefined }),
        });
    }
  } catch (error) {
    if (!isEndOfFolder(error)) throw error;
  }
  return found;
}

function kindOf(stats: Stats): FolderEntry['Kind'] {
  if (stats.isDirectory()) return 'folder';
  return stats.isFile() ? 'file' : 'other';
}

const foldersFirst = (a: FolderEntry, b: FolderEntry) =>
  Number(b.Kind === 'folder') - Number(a.Kind === 'folder') || a.Name.localeCompare(b.Name, 'en');

export async function listFolder(sftp: SFTPWrapper, path: string) {
  const Folder = bounded(await promisify(sftp.realpath.bind(sftp))(path), MAX_PATH);
  const stat = promisify(sftp.stat.bind(sftp));
  const found = await namesIn(sftp, Folder);
  const entries = found.slice(0, MAX_LISTED).map(async ({ filename, attrs }) => {
    const stats = attrs.isSymbolicLink()
      ? await stat(posix.join(Folder, filename)).catch(() => attrs)
      : attrs;
    return { Name: filename, Kind: kindOf(stats), Size: stats.size || 0, Modified: stats.mtime * 1000 || 0 };
  });
  const Entries = (await Promise.all(entries)).toSorted(foldersFirst);
  return { Folder, Entries, Truncated: found.length > MAX_LISTED };
}

/** Each read waits for its answer, so large ones are faster. */
const READ_BYTES = 256 * 1024;

/** Opens it first, so that a refusal can still be the reply. */
export async function readFile(sftp: SFTPWrapper, path: string) {
  // A device would never end, and a pipe might never begin.
  if (!(await promisify(sftp.stat.bind(sftp))(path)).isFile())
    throw new ApiError('invalid_input', `${path} is not an ordinary file`);
  const content = sftp.createReadStream(path, { highWaterMark: READ_BYTES });
  await once(content, 'ready');
  // An error may come after the reader has left.
  content.on('error', () => {});
  sftp.once('close', () => content.destroy(new Error('The system closed the connection')));
  return content;
}
