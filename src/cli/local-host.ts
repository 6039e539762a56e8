import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DEFAULT_HOST, type HostCheck } from '../contract/hosts/hosting.ts';
import { allPassed, checkHost, failed, passed, warned } from '../host/checks.ts';
import { missingPackages } from '../host/packages.ts';
import { labelOf, socketPathOf } from '../host/protocol.ts';
import { SYSTEM_PATH } from '../os/run.ts';
import { createLocalProvider } from '../providers/local/provider.ts';
import type { Config } from '../server/platform/config.ts';
import { serverFolderOf } from '../server/platform/data-folder.ts';
import { hostFolderOf } from './host-folders.ts';
import { installPackages } from './install-packages.ts';
import { isRoot, ownCommand, proxySettings } from './root.ts';
import { UNITS } from './setup/places.ts';
import { say } from './terminal.ts';

export const NO_ROOT = failed(
  'Root',
  'Machines need root, and this account could not use sudo.',
  'Start Tiltyard on a terminal, from an account that may use sudo, or as root.',
);

export const HAS_ROOT = passed('Root', isRoot() ? 'This is root' : 'Through sudo');

/** Installs what hosting needs, unless something that no package can mend is in the way. */
export async function prepareHost(data: string) {
  const mendable = checkHost(data).every(({ Name, Status }) => Status !== 'failed' || Name === 'Packages');
  if (mendable) await installPackages(missingPackages(), 'Hosting ranges on this machine');
  return checkHost(data);
}

/** Mounts and syncs wait in the thread pool, and a small heap makes each of the daemon's many forks cheaper. */
export const DAEMON_TUNING = ['UV_THREADPOOL_SIZE=16', 'NODE_OPTIONS=--max-semi-space-size=2'];

/** `sysexits.h`'s code for a fault that trying again will not mend. */
export const CANNOT_START = 78;

/**
 * Starts the daemon under a small root loop that starts it again if it crashes, which the server could not.
 * Both end when their standard input does, and so with the server, however that ends.
 */
function spawnDaemon({ data, cache }: Config, serverUid: number, onEnd: (lastWords: string) => void) {
  const keep = `until "$@"; do [ $? != ${CANNOT_START} ] || exit; sleep 0.2; done`;
  const daemon = ownCommand(
    'host',
    'run',
    '--data',
    data,
    '--cache',
    cache,
    '--server-uid',
    String(serverUid),
    '--attached',
  );
  const args = [...DAEMON_TUNING, 'sh', '-c', keep, 'sh', ...daemon];

  const env = { PATH: SYSTEM_PATH, ...proxySettings() };
  const child = spawn('env', args, { cwd: '/', env, stdio: ['pipe', 'ignore', 'pipe'] });
  let lastWords = '';
  createInterface(child.stderr).on('line', (line) => {
    lastWords = line;
    say(line);
  });
  child.on('error', (error) => onEnd(error.message)).on('close', () => onEnd(lastWords));
  return child;
}

function providerFor(config: Config, id: string, whyAbsent: () => HostCheck[]) {
  return createLocalProvider({
    id,
    name: id === DEFAULT_HOST ? 'This machine' : `This machine (${id})`,
    socketPath: socketPathOf(labelOf(hostFolderOf(config.data, id))),
    whyAbsent,
    scratchFolder: join(serverFolderOf(config.data), 'pulls'),
    privateRegistries: config.privateRegistries,
    vpn: { listen: config.vpnHost, address: config.vpnAddress, ports: config.vpnPorts },
  });
}

/** The local provider, with its daemon running if this machine can host, and else with the reasons why not. */
export async function startLocalHost(config: Config, id: string, serverUid: number | undefined) {
  const data = hostFolderOf(config.data, id);
  // Only root has an account for the server. Anyone else has been asked about packages and sudo already.
  let checks: HostCheck[] = serverUid === undefined ? checkHost(data) : await prepareHost(data);
  let starting = false;

  if (allPassed(checks) && serverUid !== undefined) {
    starting = true;
    const found = checks;
    checks = [...found, warned('Host daemon', 'It is starting.', 'Wait a moment.')];
    spawnDaemon({ ...config, data }, serverUid, (lastWords) => {
      starting = false;
      checks = [...found, failed('Host daemon', `It has stopped. ${lastWords}`, 'Start Tiltyard again.')];
    });
  } else if (allPassed(checks)) checks = [...checks, NO_ROOT];

  const local = providerFor(config, id, () => checks);
  return { ...local, settled: () => local.connected() || !starting };
}

export type LocalHost = Awaited<ReturnType<typeof startLocalHost>>;

/** The local provider, for a daemon that is a service of its own. */
export function joinLocalHost(config: Config): LocalHost {
  const absent = failed(
    'Host daemon',
    'It does not answer.',
    `See why with: systemctl status ${UNITS.daemon}`,
  );
  const local = providerFor(config, DEFAULT_HOST, () => [absent]);
  return { ...local, settled: local.connected };
}
