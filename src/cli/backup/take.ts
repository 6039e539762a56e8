// The daemon keeps all that it stores, then the database is dumped, then the disks that the dump names are copied.
// So whatever the database says is on a disk, such as a planted flag, is.
import { once } from 'node:events';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { get, type IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { createGzip } from 'node:zlib';
import { HostUnavailableError } from '../../engine/provider.ts';
import {
  type DaemonEvent,
  labelOf,
  MAX_MESSAGE_BYTES,
  type Result,
  socketPathOf,
} from '../../host/protocol.ts';
import { syncFolder } from '../../os/durable-file.ts';
import { hasCode, ignoring } from '../../os/errors.ts';
import { readLine } from '../../os/lines.ts';
import { callDaemon, downloadFromDaemon, OtherVersionError } from '../../providers/local/daemon-client.ts';
import { type Inventory, openSocketFolder } from '../../server/installation/backup/pack.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { CommandError } from '../exit-codes.ts';
import { hostFolderOf, hostsIn } from '../host-folders.ts';
import { describeBackup, disksArchiveOf, SERVER_ARCHIVE, writeArchive } from './folder.ts';

type Log = (line: string) => void;

async function askServer(data: string, signal: AbortSignal) {
  try {
    await using folder = await openSocketFolder(serverFolderOf(data));
    const request = get({ socketPath: folder.socketPath, agent: false, signal });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(await text(response));
    const line = await readLine(response, MAX_MESSAGE_BYTES);
    if (!line) throw new Error('The server stopped');
    return { inventories: JSON.parse(line) as Inventory[], archive: response };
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

/** Resolves once the daemon keeps what it stores, with the backup's id there. Without a daemon, with nothing. */
const keepForBackup = (socketPath: string, signal: AbortSignal, log: Log) =>
  new Promise<string | undefined>((resolve, reject) => {
    function onEvent(event: DaemonEvent) {
      if (event.type === 'keeping') resolve(event.backupId);
      else if (event.type === 'log') log(event.line);
    }
    callDaemon(socketPath, 'keepForBackup', {}, { signal, onEvent }).catch((error: Error) =>
      error instanceof HostUnavailableError && !(error instanceof OtherVersionError)
        ? resolve(undefined)
        : reject(error),
    );
  });

async function fill(folder: string, data: string, signal: AbortSignal, log: Log) {
  const socketOf = (host: string) => socketPathOf(labelOf(hostFolderOf(data, host)));
  const backupIds = new Map<string, string | undefined>();
  for (const host of hostsIn(data)) backupIds.set(host, await keepForBackup(socketOf(host), signal, log));
  const takenAt = new Date().toISOString();
  log('Database, keys and files');
  const { inventories, archive } = await askServer(data, signal);

  const failed: Result<'packBackup'>['failures'] = [];
  async function packDisks({ host, ...inventory }: Inventory) {
    const backupId = backupIds.get(host);
    if (!backupId)
      throw new CommandError(
        'unreachable',
        `The daemon of the host ${host} does not answer, so its disks cannot be read. Try \`tiltyard doctor\`.`,
      );
    const wanted = { ...inventory, backupId };
    async function* bytes() {
      failed.push(...(yield* downloadFromDaemon(socketOf(host), 'packBackup', wanted, signal)).failures);
    }
    return [host, await writeArchive(folder, disksArchiveOf(host), bytes())] as const;
  }
  const [server, ...disks] = await Promise.all([
    writeArchive(folder, SERVER_ARCHIVE, archive.compose(createGzip({ level: 1 }))),
    ...inventories.map(packDisks),
  ]);
  await describeBackup(folder, takenAt, server, Object.fromEntries(disks));

  const ranges = inventories.flatMap((inventory) => inventory.ranges);
  return {
    ranges: ranges.length,
    bytes: disks.reduce((sum, [, { bytes }]) => sum + bytes, server.bytes),
    failures: ranges.flatMap((range) =>
      range.systems.flatMap(({ id, name }) => {
        const { failure } = failed.find(({ systemId }) => systemId === id) ?? {};
        return failure ? { range: range.name, system: name, failure } : [];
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
