import { constants } from 'node:os';
import ssh2, { type Client } from 'ssh2';
import { startDeadline } from '../os/deadline.ts';
import { messageOf } from '../os/errors.ts';
import type { DesiredSystem } from './desired.ts';
import { algorithmsFor } from './host-keys.ts';
import { HostUnavailableError, type Provider } from './provider.ts';

export interface SshTarget {
  rangeId: string;
  address: string;
  /** Anyone in a subnet can take over an address, so only this key proves that it is the right system. */
  hostPublicKey: string;
  port?: number;
  username?: string;
  privateKey?: string;
  password?: string;
}

/** Signs in as root, with the range's key. */
export const rootTargetOf = (
  range: { id: string; privateKey: string },
  system: Pick<DesiredSystem, 'hostPublicKey'> & { spec: Pick<DesiredSystem['spec'], 'interfaces'> },
  address = system.spec.interfaces[0]?.address ?? '',
): SshTarget => ({
  rangeId: range.id,
  address,
  hostPublicKey: system.hostPublicKey,
  privateKey: range.privateKey,
});

/** Says in plain words why a system could not be reached. */
export class UnreachableError extends Error {}

/** A connection to a port in a range. A host that is away is told apart from a system that does not answer. */
export const dialPort = (provider: Pick<Provider, 'dial'>, rangeId: string, address: string, port: number) =>
  provider.dial(rangeId, address, port).catch((error: unknown) => {
    throw error instanceof HostUnavailableError ? error : new UnreachableError(messageOf(error));
  });

export type Dialler = Pick<Provider, 'dial' | 'machine'>;

export const deadlineAt = (
  provider: Dialler,
  { rangeId, address }: Pick<SshTarget, 'rangeId' | 'address'>,
  limitMs: number,
) => startDeadline(limitMs, async () => (await provider.machine?.isStarved(rangeId, address)) ?? false);

const HANDSHAKE_LIMIT_MS = 20_000;
const KEEPALIVE_MS = 15_000;
const SILENCE_LIMIT_MS = 60_000;

const DIAL_TRIES = 30;

/** A virtual machine's own kernel takes the connection, and cannot while it is starved. */
async function dialPatiently(provider: Dialler, rangeId: string, address: string, port: number) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await dialPort(provider, rangeId, address, port);
    } catch (error) {
      if (tries === DIAL_TRIES || !(await provider.machine?.isStarved(rangeId, address))) throw error;
    }
  }
}

export async function connectSsh(provider: Dialler, target: SshTarget): Promise<Client> {
  const { rangeId, address, port = 22, username = 'root', privateKey, password } = target;
  const sock = await dialPatiently(provider, rangeId, address, port);

  const pinned = Buffer.from(target.hostPublicKey.split(' ')[1] ?? '', 'base64');
  let impostor = false;
  const client = new ssh2.Client();

  return new Promise((resolve, reject) => {
    const fail = (reason: string) => {
      sock.destroy();
      reject(new UnreachableError(reason));
    };
    function allow(limitMs: number) {
      const deadline = deadlineAt(provider, target, limitMs);
      deadline.signal.addEventListener('abort', () =>
        fail(`SSH to ${address} failed: it did not answer in time`),
      );
      client.on('close', deadline.clear);
      return deadline;
    }
    const handshake = allow(HANDSHAKE_LIMIT_MS);
    client.on('ready', () => {
      handshake.clear();
      sock.on('data', allow(SILENCE_LIMIT_MS).restart);
      resolve(client);
    });
    client.on('close', () => fail(`${address} closed the SSH connection`));
    client.on('error', (error) => {
      if (impostor) fail(`The SSH host key at ${address} is not this system's. Something else answers there`);
      else if (error.level === 'client-authentication') {
        fail(`The system refused the ${password ? 'password' : 'key'} for ${username}`);
      } else fail(`SSH to ${address} failed: ${error.message}`);
    });
    client.connect({
      sock,
      username,
      privateKey,
      password,
      // The library's own limits would count the time that a busy host keeps the system waiting.
      readyTimeout: 0,
      keepaliveInterval: KEEPALIVE_MS,
      keepaliveCountMax: Infinity,
      // Compression would let a system's small packet cost this process much memory and time.
      algorithms: { serverHostKey: algorithmsFor(target.hostPublicKey), compress: ['none'] },
      hostVerifier(key: Buffer) {
        impostor = !key.equals(pinned);
        return !impostor;
      },
    });
  });
}

interface Command {
  command: string;
  stdin?: string;
  signal: AbortSignal;
  onOutput: (stream: 'stdout' | 'stderr', chunk: Buffer) => void;
}

const SIGNAL_EXIT_BASE = 128;

/**
 * Closing a connection ends no command, and SSH's own signal does not arrive: ssh2 sends none once the input has ended,
 * and Debian 12's sshd passes none to root. So a second session kills the process group of its sibling.
 */
const KILL_SIBLING = `exec sh -c 'for file in /proc/[0-9]*/stat; do read -r line <$file || continue; set -- \${line%% *} \${line##*) }; [ $3 = $PPID ] && [ $1 != $$ ] && kill -s KILL -- -$1; done'`;

export const KILL_LIMIT_MS = 10_000;

function killAndLeave(client: Client) {
  const timer = setTimeout(() => client.destroy(), KILL_LIMIT_MS).unref();
  client.once('close', () => clearTimeout(timer));
  try {
    client.exec(KILL_SIBLING, (error, killer) => {
      if (error) client.end();
      else
        killer
          .on('close', () => client.end())
          .resume()
          .stderr.resume();
    });
  } catch {
    // The connection has gone already.
    client.end();
  }
}

/** Runs one command, closes the connection and gives the exit code, as a shell would report it. An abort kills it. */
export function runOverSsh(client: Client, { command, stdin = '', signal, onOutput }: Command) {
  const finished = new AbortController();
  return new Promise<number>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason), { signal: finished.signal });

    const lost = () => reject(new UnreachableError('The connection closed before the command had finished'));
    client.on('close', lost);
    client.exec(command, (error, opened) => {
      if (error) return reject(new UnreachableError(`The system would not run a command: ${error.message}`));
      opened.on('data', (chunk: Buffer) => signal.aborted || onOutput('stdout', chunk));
      opened.stderr.on('data', (chunk: Buffer) => signal.aborted || onOutput('stderr', chunk));
      opened.on('close', (code?: number | null, killedBy?: NodeJS.Signals) => {
        if (killedBy) resolve(SIGNAL_EXIT_BASE + (constants.signals[killedBy] ?? 0));
        else if (typeof code === 'number') resolve(code);
        else lost();
      });
      opened.end(stdin);
    });
  }).finally(() => {
    finished.abort();
    if (signal.aborted) killAndLeave(client);
    else client.end();
  });
}
