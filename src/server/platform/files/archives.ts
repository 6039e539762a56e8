// Reads zip, tar and tar.gz archives that users send. Nothing is written to disk, and every path that comes
// out is relative, plain and unique, so a caller can join it to a folder of its own.
import { createReadStream } from 'node:fs';
import { pipeline, Readable, type Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import yauzl from 'yauzl';
import { ApiError } from '../../../contract/errors.ts';
import { MEGABYTE } from '../../../contract/units.ts';

/** The archive's bytes, or the path of a file that holds them. */
type Source = Buffer | string;

export interface ArchiveLimits {
  /** Folders count too. */
  maxEntries: number;
  /** Of all files together, once unpacked. */
  maxBytes: number;
}

interface ArchiveFile<Content> {
  /** With `/` between its parts, none of which is empty, `.` or `..`. */
  path: string;
  size: number;
  executable: boolean;
  content: Content;
}

interface Entry {
  name: string;
  kind: 'file' | 'folder' | 'other';
  size: number;
  mode: number;
  open: () => Promise<AsyncIterable<Buffer>>;
}

const HEAD_BYTES = 512;
const MAX_PATH_BYTES = 1024;
const MAX_NAME_BYTES = 255;
/** More than a tar entry needs for its headers and padding. */
const TAR_OVERHEAD_BYTES = 8192;
const MODE = { type: 0o170_000, file: 0o100_000, executable: 0o111 };

/** What macOS and Windows add by themselves. */
const LITTER = /(?:^|\/)(?:__MACOSX(?:\/|$)|(?:\._[^/]*|\.DS_Store|Thumbs\.db)$)/;

const refusal = (message: string) => ApiError.onField('file', message);
const quoted = (name: string) => JSON.stringify(name.slice(0, 200));
const tooLarge = ({ maxBytes }: ArchiveLimits) =>
  ApiError.onField('file', `The archive must unpack to at most ${maxBytes / MEGABYTE} MB`, 'too_large');

/** The libraries' own errors speak of signatures and offsets. */
const explained = (error: unknown) =>
  error instanceof ApiError ? error : refusal('The archive is damaged, or is not a zip or tar.gz file');

/** What kind of archive begins with these bytes, if any. A file's name is no guide. */
export function archiveFormatOf(head: Buffer) {
  const text = head.toString('latin1', 0, HEAD_BYTES);
  if (text.startsWith('PK\u0003\u0004') || text.startsWith('PK\u0005\u0006')) return 'zip';
  if (text.startsWith('\u001F\u008B')) return 'tar.gz';
  return text.startsWith('ustar', 257) ? 'tar' : undefined;
}

/** macOS and Linux write UTF-8 names without saying so. */
function zipNameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: yauzl.Entry) {
  const asUtf8 = fileNameRaw.toString();
  return asUtf8.includes('\uFFFD')
    ? yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false)
    : asUtf8;
}

async function* zipEntries(source: Source): AsyncIterable<Entry> {
  const options = { decodeStrings: false, validateEntrySizes: true };
  const zip = await (typeof source === 'string'
    ? yauzl.openPromise(source, options)
    : yauzl.fromBufferPromise(source, options));
  for await (const entry of zip.eachEntry()) {
    if (entry.isEncrypted()) throw refusal('The archive is protected by a password');
    const [name, mode] = [zipNameOf(entry), entry.externalFileAttributes >>> 16];
    const plain = [0, MODE.file].includes(mode & MODE.type) ? 'file' : 'other';
    const kind = /[/\\]$/.test(name) ? 'folder' : plain;
    yield { name, kind, mode, size: entry.uncompressedSize, open: () => zip.openReadStreamPromise(entry) };
  }
}

async function* tarEntries(source: Source, zipped: boolean, limits: ArchiveLimits): AsyncIterable<Entry> {
  // Padding and extended headers are no entries, and could go on for ever.
  async function* bounded(chunks: AsyncIterable<Buffer>) {
    let left = limits.maxBytes + (limits.maxEntries + 2) * TAR_OVERHEAD_BYTES;
    for await (const chunk of chunks) {
      left -= chunk.length;
      if (left < 0) throw tooLarge(limits);
      yield chunk;
    }
  }
  const bytes = typeof source === 'string' ? createReadStream(source) : Readable.from([source]);
  const tar = extract();
  // A failure at any stage destroys the last, and is thrown by the loop.
  const unzipped = zipped ? pipeline(bytes, createGunzip(), () => {}) : bytes;
  pipeline(Readable.from(bounded(unzipped)), tar as unknown as Writable, () => {});

  const kinds: Record<string, Entry['kind']> = {
    file: 'file',
    'contiguous-file': 'file',
    directory: 'folder',
  };
  try {
    for await (const entry of tar) {
      const { name, type, size, mode } = entry.header;
      const open = () => Promise.resolve(entry as AsyncIterable<Buffer>);
      yield { name, kind: kinds[type] ?? 'other', size, mode, open };
      entry.resume();
    }
  } finally {
    bytes.destroy();
  }
}

function plainPathOf(name: string) {
  const parts = name.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
  if (/^(?:[/\\]|[a-z]:)/i.test(name) || parts.includes('..'))
    throw refusal(`${quoted(name)} would land outside the archive's folder`);
  if (/\p{Cc}/u.test(name)) throw refusal(`${quoted(name)} has a control character in its name`);
  const path = parts.join('/');
  if (
    Buffer.byteLength(path) > MAX_PATH_BYTES ||
    parts.some((part) => Buffer.byteLength(part) > MAX_NAME_BYTES)
  )
    throw refusal(`${quoted(name)} has too long a name`);
  return path;
}

/** Gives a check that no path is taken twice, by two files or by a file and a folder. */
function uniquePaths() {
  const kinds = new Map<string, 'file' | 'folder'>();
  return (path: string) => {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    const taken = kinds.has(path) ? path : folders.find((folder) => kinds.get(folder) === 'file');
    if (taken) throw refusal(`${quoted(taken)} is in the archive twice`);
    for (const folder of folders) kinds.set(folder, 'folder');
    kinds.set(path, 'file');
  };
}

async function* contentOf(entry: Entry) {
  try {
    yield* await entry.open();
  } catch (error) {
    throw explained(error);
  }
}

/**
 * The files of an archive, one at a time, for archives too large to hold. Read a file's content to its end,
 * or not at all, before asking for the next. What is wrong with an archive is thrown as a refusal of the field `file`.
 */
export async function* streamArchive(
  source: Source,
  limits: ArchiveLimits,
): AsyncIterable<ArchiveFile<AsyncIterable<Buffer>>> {
  const head =
    typeof source === 'string' ? await buffer(createReadStream(source, { end: HEAD_BYTES })) : source;
  const format = archiveFormatOf(head);
  if (!format) throw refusal('The file is not a zip or tar.gz archive');

  const claim = uniquePaths();
  const seen = { entries: 0, bytes: 0 };
  try {
    const entries = format === 'zip' ? zipEntries(source) : tarEntries(source, format === 'tar.gz', limits);
    for await (const entry of entries) {
      seen.entries += 1;
      seen.bytes += entry.size;
      if (seen.entries > limits.maxEntries)
        throw ApiError.onField(
          'file',
          `The archive must have at most ${limits.maxEntries} entries`,
          'too_large',
        );
      if (seen.bytes > limits.maxBytes) throw tooLarge(limits);

      const path = plainPathOf(entry.name);
      if (entry.kind === 'folder' || path === '' || LITTER.test(path)) continue;
      if (entry.kind === 'other')
        throw refusal(`${quoted(path)} is a link or a special file. Put a copy of the file in its place`);
      claim(path);
      const executable = (entry.mode & MODE.executable) !== 0;
      yield { path, size: entry.size, executable, content: contentOf(entry) };
    }
  } catch (error) {
    throw explained(error);
  }
}

/** All the files of an archive, in memory. */
export async function readArchive(source: Source, limits: ArchiveLimits) {
  const files: ArchiveFile<Buffer>[] = [];
  for await (const file of streamArchive(source, limits))
    files.push({ ...file, content: await buffer(file.content) });
  return files;
}

/** Someone who packs a folder usually packs the folder itself. This takes it off every path. */
export function withoutTopFolder<File extends { path: string }>(files: File[]) {
  const top = /^[^/]+\//.exec(files[0]?.path ?? '')?.[0];
  if (!top || !files.every(({ path }) => path.startsWith(top))) return files;
  return files.map((file) => ({ ...file, path: file.path.slice(top.length) }));
}
