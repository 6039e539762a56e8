import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pino } from 'pino';
import { syncFolder } from '../../os/durable-file.ts';
import { run } from '../../os/run.ts';
import { MEMBERS } from '../../server/installation/backup/pack.ts';
import { pauseRestored } from '../../server/installation/backup/paused.ts';
import type { Config } from '../../server/platform/config.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { connect } from '../../server/platform/database/database.ts';
import { load } from '../../server/platform/database/dump.ts';
import { CommandError } from '../exit-codes.ts';
import { hostFolderOf } from '../host-folders.ts';
import { isRoot, ownCommand, runVisibly, wayToRoot } from '../root.ts';
import { prepareServerAccount } from '../server-account.ts';
import { checkBackup, disksArchiveOf, SERVER_ARCHIVE } from './folder.ts';

type Target = Pick<Config, 'data' | 'databaseUrl'>;
type Log = (line: string) => void;

/** A disk of its own has the first, and a restore that was killed leaves the others. */
const NOT_DATA = /^lost\+found$|\.restoring$/;

async function* linesIn(path: string) {
  yield* createInterface(createReadStream(path));
}

function disksRestorer(
  folder: string,
  { architecture, hosts }: { architecture: string; hosts: string[] },
  data: string,
  log: Log,
) {
  if (architecture !== process.arch)
    throw new CommandError(
      'conflict',
      `This backup's disks are for ${architecture}, and this machine is ${process.arch}.`,
    );
  const asRoot = wayToRoot();
  if (!asRoot)
    throw new CommandError(
      'notAllowed',
      'Restoring disks needs root. Run this from an account that may use sudo.',
    );
  return async () => {
    log('Disks');
    const done: string[] = [];
    for (const host of hosts) {
      const place = hostFolderOf(data, host);
      await mkdir(place, { recursive: true });
      const command = ownCommand('host', 'restore', '--data', place, join(folder, disksArchiveOf(host)));
      if (runVisibly([...asRoot, ...command])) {
        done.push(join(place, 'host'));
        continue;
      }
      runVisibly([...asRoot, 'rm', '-rf', '--one-file-system', '--', ...done, join(data, 'hosts')]);
      throw new CommandError('failed', 'Nothing was restored.');
    }
  };
}

async function fill(
  draft: string,
  folder: string,
  url: Target['databaseUrl'],
  restoreDisks?: () => Promise<void>,
) {
  await run(['tar', '--extract', '--gzip', '--no-same-owner', `--file=${join(folder, SERVER_ARCHIVE)}`], {
    cwd: draft,
  });
  const database = await connect({ url, embeddedFolder: join(draft, 'db') }, pino({ level: 'silent' }));
  await load(database, linesIn(join(draft, MEMBERS.dump)), async (tx) => {
    await pauseRestored(tx);
    await restoreDisks?.();
  }).finally(database.close);
  await rm(join(draft, MEMBERS.dump));
  await run(['sync', '-f', draft]);
}

/** Restores into an empty data folder, and an empty database if one is named. What fails leaves both empty. */
export async function restoreBackup(folder: string, { data, databaseUrl }: Target, log: Log) {
  await mkdir(data, { recursive: true });
  if (!(await readdir(data)).every((name) => NOT_DATA.test(name)))
    throw new CommandError(
      'conflict',
      `${data} is not empty. Move it aside, or name another folder with --data.`,
    );

  log('Checking the backup');
  const backup = await checkBackup(folder);
  const restoreDisks = backup.hosts.length > 0 ? disksRestorer(folder, backup, data, log) : undefined;

  log('Database, keys and files');
  const draft = `${serverFolderOf(data)}.restoring`;
  const removeDraft = () => rm(draft, { recursive: true, force: true });
  await removeDraft();
  await mkdir(draft, { mode: 0o700 });
  try {
    await fill(draft, folder, databaseUrl, restoreDisks);
    await rename(draft, serverFolderOf(data));
    await syncFolder(data);
  } finally {
    await removeDraft();
  }
  if (isRoot()) await prepareServerAccount(data);
  return backup;
}
