// An ordinary account can change its checkout and use sudo, so the server must not run as that account.
// `serve` therefore starts itself again as root, from where the server drops to an account of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { allPassed } from '../host/checks.ts';
import { hasCode, messageOf } from '../os/errors.ts';
import { type Config, settings } from '../server/platform/config.ts';
import { serverFolderOf } from '../server/platform/data-folder.ts';
import { StartError } from '../server/platform/start-error.ts';
import { hostFolderOf } from './host-folders.ts';
import { prepareHost } from './local-host.ts';
import { commandAsRoot, isRoot, rerunAsRoot } from './root.ts';

const OTHERS_VARIABLES = /^(AWS_\w+|PG[A-Z]+|NODE_EXTRA_CA_CERTS|SSH_CONNECTION|NO_COLOR|TZ)$/;

const serverVariables = () => [
  ...Object.values(settings).map(({ env }) => env),
  ...Object.keys(process.env).filter((name) => OTHERS_VARIABLES.test(name)),
];

function belongsToServerAccount(data: string) {
  try {
    accessSync(serverFolderOf(data), constants.R_OK);
    return false;
  } catch (error) {
    return hasCode(error, 'EACCES');
  }
}

/** For a command that reads the server's folder. Root's usual folder is another, so this one is named. */
export function rerunAsRootIfClosed(data: string) {
  if (belongsToServerAccount(data)) rerunAsRoot(serverVariables(), ['--data', data]);
}

/** Made by the account that starts Tiltyard, or root would come to own whatever is missing above them. */
export function makeFolders(config: Config) {
  for (const folder of ['data', 'cache'] as const) {
    try {
      mkdirSync(config[folder], { recursive: true });
      if (folder === 'data')
        for (const host of config.furtherHosts)
          mkdirSync(hostFolderOf(config.data, host), { recursive: true });
    } catch (error) {
      throw new StartError(`${settings[folder].env}: could not make ${config[folder]}: ${messageOf(error)}`);
    }
  }
}

/** Runs the server through sudo until it ends, and tells whether it did so. Without root no daemon runs either. */
export async function serveThroughSudo({ data, cache }: Config) {
  if (isRoot()) return false;
  const needsRoot = allPassed(await prepareHost(data)) || belongsToServerAccount(data);
  const folders = ['--data', data, '--cache', cache];
  const [program, ...args] =
    (needsRoot && commandAsRoot(serverVariables(), [...folders, '--attached'])) || [];
  if (!program) return false;

  const server = spawn(program, args, { stdio: ['pipe', 'inherit', 'inherit'] });
  server.stdin.on('error', () => {});
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => server.stdin.write('\n'));
  const [status] = (await once(server, 'exit')) as [number | null];
  process.exitCode = status ?? 1;
  return true;
}

/** The account that started this may not signal it. A line asks for a stop, and the input ends if that process dies. */
export function followStarter() {
  process.stdin.on('data', () => process.kill(process.pid, 'SIGTERM')).on('end', () => process.exit(1));
}
