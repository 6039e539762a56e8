import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pino } from 'pino';
import { syncFolder } from '../../os/durable-file.ts';
import { run } from '../../os/run.ts';
import { MEMBERS } from '../../server/features/backup/pack.ts';
import { pauseRestored } from '../../server/features/backup/paused.ts';
import type { Config } from '../../server/platform/config.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { connect } from '../../server/platform/database/database.ts';
import { load } from '../../server/platform/database/dump.ts';
import { CommandError } from '../exit-codes.ts';
import { isRoot, ownCommand, runVisibly, wayToRoot } from '../root.ts';
import { prepareServerAccount } from '../server-account.ts';
import { ARCHIVES, checkBackup } from './folder.ts';

type Target = Pick<Config, 'data' | 'databaseUrl'>;
type Log = (line: string) => void;

/** A disk of its own has the first, and a restore that was killed leaves the others. */
const NOT_DATA = /^lost\+found$|\.restoring$/;

async function* linesIn(path: string) {
  yield* createInterface(createReadStream(path));
}

function disksRestorer(folder: string, architecture: string, data: string, log: Log) {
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
  return () => {
    log('Disks');
    const command = ownCommand('host', 'restore', '--data', data, join(folder, ARCHIVES.disks));
    return runVisibly([...asRoot, ...command])
      ? Promise.resolve()
      : Promise.reject(new CommandError('failed', 'Nothing was restored.'));
  };
}

async function fill(
  draft: string,
  folder: string,
  url: Target['databaseUrl'],
  restoreDisks?: () => Promise<void>,
) {
  await run(['tar', '--extract', '--gzip', '--no-same-owner', `--file=${join(folder, ARCHIVES.server)}`], {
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
  const restoreDisks = backup.disks && disksRestorer(folder, backup.architecture, data, log);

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
