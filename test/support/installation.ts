import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { wayToRoot } from '../../src/cli/root.ts';
import { createClient } from '../../src/contract/client.ts';
import { getHosting } from '../../src/contract/hosts/hosting.ts';
import { signIn } from '../../src/contract/people/auth/endpoints.ts';
import { getImages } from '../../src/contract/ranges/systems/endpoints.ts';
import { checkHost } from '../../src/host/checks.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { putBlankDatabase } from './blank-database.ts';
import { freePort, scratchFolder } from './scratch.ts';
import { until } from './waiting.ts';

export const OPERATOR = { email: 'operator@example.test', password: 'Tilt-yard-1' };

const CLI = packagePath('bin/tiltyard.js');

/** Runs a program as root, which the tests need only to look at the host from outside. */
export async function asRoot(...command: string[]) {
  const [program, ...args] = process.getuid?.() === 0 ? command : ['sudo', '-n', ...command];
  return (await promisify(execFile)(program!, args, { maxBuffer: 64 * 1024 * 1024 })).stdout;
}

/** Why tests on real machines cannot run here, if they cannot. */
export function hostingMissing() {
  const problem = checkHost('/var/tmp').find(({ Status }) => Status === 'failed');
  if (problem) return `this machine cannot host. ${problem.Detail}`;
  return wayToRoot({ mayAsk: false }) ? undefined : 'machines need root, or sudo without a prompt';
}

/** The built product as a user runs it: `tiltyard serve`, its host daemon and real machines, with egress off. */
export async function startInstallation(settings: NodeJS.ProcessEnv = {}, program = CLI) {
  const data = settings.TILTYARD_DATA ?? (await scratchFolder('installation'));
  if (!settings.TILTYARD_DATA && !settings.DATABASE_URL) await putBlankDatabase(data);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...process.env,
    DATABASE_URL: '',
    TILTYARD_URL: '',
    TILTYARD_HOST: '127.0.0.1',
    TILTYARD_PORT: String(port),
    TILTYARD_DATA: data,
    TILTYARD_EGRESS: 'off',
    TILTYARD_ADMIN_EMAIL: OPERATOR.email,
    TILTYARD_ADMIN_PASSWORD: OPERATOR.password,
    ...settings,
  };
  let server: ChildProcess;
  let output = '';

  const cli = (...args: string[]) => promisify(execFile)(process.execPath, [program, ...args], { env });

  async function start() {
    server = spawn(process.execPath, [program, 'serve'], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [server.stdout, server.stderr]) stream!.on('data', (chunk) => (output += chunk));
    await until('the server answers', () => {
      if (server.exitCode !== null) throw new Error(`The server exited:\n${output}`);
      return fetch(`${url}/healthz`).catch(() => undefined);
    });
  }

  async function kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill(signal);
    await once(server, 'exit');
  }

  async function remove() {
    await kill('SIGTERM');
    await cli('host', 'clean', '--yes');
    await asRoot('rm', '-rf', '--one-file-system', data);
  }

  await start().catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  const { token } = await createClient({ baseUrl: url })(signIn, OPERATOR);
  const call = createClient({ baseUrl: url, token });

  /** Resolves once the host daemon answers and the images are there. With an empty cache that takes minutes. */
  async function hostReady() {
    const ready = async () => {
      const { Images } = await call(getImages, {});
      const failed = Images.find((image) => image.Failure);
      if (failed) throw new Error(`${failed.Id} did not build: ${failed.Failure}`);
      return Images.length > 0 && Images.every((image) => !image.Pending);
    };
    await until(
      'this machine can host',
      async () => (await call(getHosting, {})).Hosts[0]?.Ready,
      60_000,
    ).catch(() => {
      throw new Error(`This machine cannot host:\n${output}`);
    });
    await until('the images are built', ready, 600_000);
  }

  return {
    url,
    data,
    token,
    call,
    cli,
    start,
    kill,
    hostReady,
    output: () => output,
    pid: () => server.pid!,

    /** Stops the server, and removes its machines and its data. */
    remove,
  };
}

export type Installation = Awaited<ReturnType<typeof startInstallation>>;
