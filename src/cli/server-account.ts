// The server faces people who are learning to break in, so when it is started as root it does not stay root.
import { chmodSync, mkdirSync } from 'node:fs';
import { messageOf } from '../os/errors.ts';
import { findProgram, run } from '../os/run.ts';
import { serverFolderOf } from '../server/platform/data-folder.ts';
import { StartError } from '../server/platform/start-error.ts';
import { prepareServerView } from './server-view.ts';
import { ACCOUNT } from './setup/places.ts';

interface Account {
  uid: number;
  gid: number;
}

export async function findOrCreateAccount(): Promise<Account> {
  const lookUp = async () => ({
    uid: Number(await run(['id', '-u', ACCOUNT])),
    gid: Number(await run(['id', '-g', ACCOUNT])),
  });
  const options = [
    '--system',
    '--user-group',
    '--no-create-home',
    '--home-dir=/nonexistent',
    '--shell=/usr/sbin/nologin',
  ];
  return lookUp().catch(async () => {
    await run([findProgram('useradd') ?? 'useradd', ...options, ACCOUNT]);
    return lookUp();
  });
}

/** Gives the server's part of the data folder to its account. */
export async function prepareServerAccount(data: string) {
  const account = await findOrCreateAccount();
  const folder = serverFolderOf(data);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Each of the two folders inside is closed by itself.
  chmodSync(data, 0o755);
  await run(['chown', '-R', '--no-dereference', `${account.uid}:${account.gid}`, folder]);
  return account;
}

/** Gives the server's user id, and what leaves root for it once the daemon has been started. */
export async function prepareToLeaveRoot(data: string) {
  try {
    const { uid, gid } = await prepareServerAccount(data);
    const enterView = await prepareServerView(serverFolderOf(data), uid);
    function leaveRoot() {
      enterView();
      process.chdir('/');
      process.setgroups?.([]);
      process.setgid?.(gid);
      process.setuid?.(uid);
    }
    return { uid, leaveRoot };
  } catch (error) {
    throw new StartError(
      `The server never runs as root, and could not change to the account "${ACCOUNT}": ${messageOf(error)}\n` +
        'Keep Tiltyard and its data in folders that every account can enter, such as /opt and /var/lib.',
    );
  }
}
