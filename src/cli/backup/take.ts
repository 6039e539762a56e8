// The daemon keeps all that it stores, then the database is dumped, then the disks that the dump names are copied.
// So whatever the database says is on a disk, such as a planted flag, is.
import { once } from 'node:events';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { get, type IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import { HostUnavailableError } from '../../engine/provider.ts';
import { labelOf, MAX_LINE, socketPathOf } from '../../host/protocol.ts';
import { syncFolder } from '../../os/durable-file.ts';
import { hasCode, ignoring } from '../../os/errors.ts';
import { readLine } from '../../os/lines.ts';
import { callDaemon } from '../../providers/local/daemon-client.ts';
import type { Inventory } from '../../server/features/backup/pack.ts';
import { openSocketFolder } from '../../server/features/backup/socket.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { CommandError } from '../exit-codes.ts';
import { describeBackup, writeArchive } from './folder.ts';

type Log = (line: string) => void;

async function askServer(data: string, signal: AbortSignal) {
  try {
    await using folder = await openSocketFolder(serverFolderOf(data));
    const request = get({ socketPath: folder.socketPath, agent: false, signal });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(await text(response));
    const line = await readLine(response, MAX_LINE);
    if (!line) throw new Error('The server stopped');
    return { inventory: JSON.parse(line) as Inventory, archive: response };
  } catch (error) {
    if (hasCode(error, 'EACCES'))
      throw new CommandError(
        'notAllowed',
        `Cannot read ${data}. Run this as the server's account, or with sudo.`,
      );
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED'))
      throw new CommandError(
        'unreachable',
        `No server is running on ${data}. Start it, or name its folder with --data.`,
      );
    throw error;
  }
}

/** Resolves once the daemon keeps what it stores, with what has it pack that. Without a daemon, with nothing. */
async function askDaemon(data: string, signal: AbortSignal, log: Log) {
  const [body, archive] = [new PassThrough(), new PassThrough()];
  const keeping = new AbortController();
  const packed = callDaemon(
    socketPathOf(labelOf(data)),
    'packBackup',
    {},
    {
      signal,
      body,
      async onEvent(event) {
        if (event.type === 'keeping') keeping.abort();
        else if (event.type === 'log') log(event.line);
        else if (event.type === 'bytes' && !archive.write(event.base64, 'base64'))
          await once(archive, 'drain', { signal });
      },
    },
  ).finally(() => archive.end());
  try {
    await Promise.race([once(keeping.signal, 'abort'), packed]);
  } catch (error) {
    if (error instanceof HostUnavailableError) return undefined;
    throw error;
  }
  return async (inventory: Inventory, folder: string) => {
    body.write(`${JSON.stringify(inventory)}\n`);
    const [{ failures }, sum] = await Promise.all([packed, writeArchive(folder, 'disks', archive)]);
    return { failures, sum };
  };
}

async function fill(folder: string, data: string, signal: AbortSignal, log: Log) {
  const packDisks = await askDaemon(data, signal, log);
  const takenAt = new Date().toISOString();
  log('Database, keys and files');
  const { inventory, archive } = await askServer(data, signal);
  const hasDisks = inventory.ranges.length > 0 || inventory.diskIds.length > 0;
  if (hasDisks && !packDisks)
    throw new CommandError(
      'unreachable',
      'The host daemon does not answer, so the disks cannot be read. Try `tiltyard doctor`.',
    );

  const [server, disks] = await Promise.all([
    writeArchive(folder, 'server', archive.compose(createGzip({ level: 1 }))),
    hasDisks ? packDisks?.(inventory, folder) : undefined,
  ]);
  await describeBackup(folder, { takenAt, server, disks: disks?.sum });
  return {
    ranges: inventory.ranges.length,
    bytes: server.bytes + (disks?.sum.bytes ?? 0),
    failures: inventory.ranges.flatMap((range) =>
      range.systems.flatMap(({ id, name }) => {
        const failed = disks?.failures.find(({ systemId }) => systemId === id);
        return failed ? { range: range.name, system: name, failure: failed.failure } : [];
      }),
    ),
  };
}

/** Backs a running installation up into a new folder, which has its name only once it is whole. */
export async function takeBackup(data: string, folder: string, log: Log) {
  const taken = await readdir(folder).catch((error: unknown) =>
    hasCode(error, 'ENOTDIR') ? [folder] : ignoring('ENOENT')(error),
  );
  if (taken?.length) throw new CommandError('conflict', `${folder} exists. Give each backup a new folder.`);

  const draft = `${folder}.partial`;
  await mkdir(dirname(folder), { recursive: true });
  await mkdir(draft, { mode: 0o700 }).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw new CommandError('conflict', `${draft} exists. If no backup is being written there, delete it.`);
  });
  const ending = new AbortController();
  try {
    const summary = await fill(draft, data, ending.signal, log);
    await rename(draft, folder);
    await syncFolder(dirname(folder));
    return summary;
  } finally {
    ending.abort();
    await rm(draft, { recursive: true, force: true });
  }
}
