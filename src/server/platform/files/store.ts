import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ApiError } from '../../../contract/errors.ts';
import { tooLargeMessage } from '../../../contract/files.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { syncFolder } from '../../../os/durable-file.ts';
import { hasCode } from '../../../os/errors.ts';
import type { Db } from '../database/database.ts';
import { newId } from '../ids.ts';

/** The database may be on the same disk, and uploads must leave it room. */
const HEADROOM_BYTES = 512 * MEGABYTE;
const CHECK_ROOM_EVERY_BYTES = 16 * MEGABYTE;

export type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const diskFull = () => new ApiError('disk_full', "The server's disk has no room for this file");

async function spareBytes(folder: string) {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize - HEADROOM_BYTES;
}

async function* limited(content: Content, maxBytes: number, folder: string) {
  let size = 0;
  let nextCheck = 0;
  for await (const chunk of content) {
    size += chunk.length;
    if (size > maxBytes) throw new ApiError('too_large', tooLargeMessage(maxBytes));
    if (size >= nextCheck) {
      if ((await spareBytes(folder)) < 0) throw diskFull();
      nextCheck = size + CHECK_ROOM_EVERY_BYTES;
    }
    yield chunk;
  }
}

/**
 * Files that never change, under ids of our own: no name that a user gave reaches the disk.
 * To keep one, name it in a column that `references stored_files`. The others are collected.
 */
export async function openFileStore(folder: string, db: Db, now: () => Date) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const pathOf = (id: string) => join(folder, id);
  const beingWritten = new Set<string>();

  return {
    pathOf,
    spareBytes: () => spareBytes(folder),

    /** Streams to disk, and resolves once the file would survive a power cut. Call it outside a transaction. */
    async save(content: Content, maxBytes: number) {
      const id = newId('file');
      beingWritten.add(id);
      try {
        const file = createWriteStream(pathOf(id), { flags: 'wx', mode: 0o600, flush: true });
        const closed = new Promise<void>((resolve) => file.once('close', resolve));
        await pipeline(limited(content, maxBytes, folder), file).finally(() => closed);
        await syncFolder(folder);
        const stored = { id, size: file.bytesWritten, createdAt: now() };
        await db.insertInto('storedFiles').values(stored).execute();
        return stored;
      } catch (error) {
        await rm(pathOf(id), { force: true });
        throw hasCode(error, 'ENOSPC', 'EDQUOT') ? diskFull() : error;
      } finally {
        beingWritten.delete(id);
      }
    },

    /** For a file that is too large to wait for the collector. */
    async remove(id: string) {
      await db.deleteFrom('storedFiles').where('id', '=', id).execute();
      await rm(pathOf(id), { force: true });
    },

    /** Removes from the disk what has no row: collected files, and uploads that a crash cut short. */
    async removeStrays() {
      const written = (await readdir(folder)).filter((id) => !beingWritten.has(id));
      const rows = await db.selectFrom('storedFiles').select('id').execute();
      const known = new Set(rows.map(({ id }) => id));
      for (const id of written) if (!known.has(id)) await rm(pathOf(id), { force: true });
    },
  };
}

export type FileStore = Awaited<ReturnType<typeof openFileStore>>;
