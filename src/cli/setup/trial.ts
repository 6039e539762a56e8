// A trial's data folder: finding it, and moving it so that it is whole in one place at every moment.
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { namesIn } from '../../host/layout.ts';
import { syncFolder } from '../../os/durable-file.ts';
import { ignoring } from '../../os/errors.ts';
import { tryLock } from '../../os/lock.ts';
import { run } from '../../os/run.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';

/** The server's part while it is being copied. As long as this is there, nothing beside it counts. */
const ARRIVING = 'server.arriving';

export interface Installation {
  folder: string;
  running: boolean;
  /** Whether it has an embedded database. */
  embedded: boolean;
}

/** Keeps a server from starting on the folder until this process ends, or it is released. */
export const lockInstallation = (data: string) => tryLock(join(serverFolderOf(data), 'lock'));

export function installationIn(folder: string): Installation | undefined {
  if (
    !existsSync(join(serverFolderOf(folder), 'lock')) &&
    !existsSync(join(serverFolderOf(folder), 'secret.key'))
  )
    return undefined;
  // Taking a lock that is not there would make it.
  const release = existsSync(join(serverFolderOf(folder), 'lock')) ? lockInstallation(folder) : () => {};
  release?.();
  return { folder, running: !release, embedded: existsSync(join(serverFolderOf(folder), 'db')) };
}

export const isSameFolder = (one: string, other: string) =>
  one === other || (existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other));

export function holdsOtherFiles(data: string) {
  const names = namesIn(data).filter((name) => name !== 'lost+found');
  return names.length > 0 && !names.includes(ARRIVING) && !installationIn(data);
}

async function copy(from: string, to: string) {
  const [arriving, host] = [join(to, ARRIVING), join(to, 'host')];
  const clear = async () => {
    for (const draft of [host, arriving]) await rm(draft, { recursive: true, force: true });
  };
  if (existsSync(arriving)) await clear();
  await mkdir(arriving, { recursive: true, mode: 0o700 });
  await syncFolder(to);
  try {
    const cp = ['cp', '--archive', '--reflink=auto', '--no-target-directory'];
    if (existsSync(join(from, 'host'))) await run([...cp, join(from, 'host'), host]);
    await run([...cp, `${serverFolderOf(from)}/.`, arriving]);
    await run(['sync', '--file-system', to]);
  } catch (error) {
    await clear();
    throw error;
  }
  await rename(arriving, serverFolderOf(to));
  await syncFolder(to);
}

/** A rename where that is possible. To another disk it is a copy, and the trial's folder stays. Tells which. */
export async function moveData(trial: string, to: string) {
  if (holdsOtherFiles(to) || installationIn(to)) throw new Error(`${to} is not empty`);
  const from = realpathSync(trial);
  if (existsSync(join(from, 'hosts')))
    throw new Error(`A service has one host on its machine, and ${from}/hosts holds further ones`);
  await mkdir(dirname(to), { recursive: true });
  const onlyOurs = namesIn(from).every((name) => name === 'server' || name === 'host');
  const renamed =
    onlyOurs && (await rename(from, to).then(() => true, ignoring('EXDEV', 'EBUSY', 'ENOTEMPTY', 'ENOTDIR')));
  await (renamed ? syncFolder(dirname(to)) : copy(from, to));
  return renamed ? 'moved' : 'copied';
}
