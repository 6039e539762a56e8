import { createRequire } from 'node:module';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { RdpLogin } from '../../../contract/connect/desktops/endpoints.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Provider } from '../../../engine/provider.ts';
import { connectSsh, type SshTarget, UnreachableError } from '../../../engine/ssh.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import { dialSystem } from '../desktops/dial.ts';
import { relayRdp } from '../desktops/rdp/relay.ts';
import { signInToVnc } from '../desktops/vnc/relay.ts';

/** A dozen whole screens. The thread's queue has no limit of its own, and a system can send faster than it reads. */
const MAX_RECEIVED_BYTES = 48 * 1024 * 1024;

/** A client that signs in, as the stream that a browser's WebSocket would be. It runs until `signal` aborts. */
function startRdpClient(login: RdpLogin, signal: AbortSignal) {
  signal.throwIfAborted();
  const worker = new Worker(createRequire(import.meta.url).resolve('#rdp-worker'), { workerData: login });
  let received = 0;
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      received += chunk.length;
      if (received > MAX_RECEIVED_BYTES)
        return done(new ApiError('system_refused', 'The system sent far more than a sign-in takes'));
      worker.postMessage(new Uint8Array(chunk), []);
      return done();
    },
  });
  worker.on('message', (bytes: Uint8Array) => stream.push(bytes));
  signal.addEventListener('abort', () => void worker.terminate());
  const failed = new Promise<never>((_resolve, reject) => {
    stream.on('error', reject);
    worker.on('error', ({ message }) => reject(new ApiError('system_refused', message)));
  });
  return { stream, failed };
}

const LIMIT_SECONDS = 60;

interface Attempt {
  provider: Provider;
  /** As the entry's user. */
  target: SshTarget;
  entry: StoredCredential;
  password: string | undefined;
}

/** With a terminal, since only such a session is written to the system's record of logons. */
async function overSsh({ provider, target }: Attempt, signal: AbortSignal) {
  const client = await connectSsh(provider, target);
  if (signal.aborted) return void client.end();
  signal.addEventListener('abort', () => client.end());
  await new Promise((resolve, reject) => {
    client.exec('exit', { pty: true }, (error, session) => {
      if (error) reject(new UnreachableError('The system would not open a session'));
      else session.on('close', resolve).resume();
    });
  });
}

async function overVnc({ provider, target, entry, password }: Attempt, signal: AbortSignal) {
  await signInToVnc(await dialSystem(provider, target, entry.port, signal), password);
}

/** Leaves without signing out, so that the session stays in the system. */
async function overRdp({ provider, target, entry, password = '' }: Attempt, signal: AbortSignal) {
  const system = await dialSystem(provider, target, entry.port, signal);
  const client = startRdpClient(
    { Username: entry.username, Domain: entry.domain, Password: password },
    signal,
  );
  await new Promise<void>((onSignedIn, reject) => {
    client.failed.catch(reject);
    relayRdp(client.stream, system, { provider, target, password, limits: entry, signal, onSignedIn }).then(
      () => reject(new UnreachableError('The system closed the connection before the sign-in was done')),
      reject,
    );
  });
}

const ways = { SSH: overSsh, VNC: overVnc, RDP: overRdp };

async function attemptOnce(attempt: Attempt) {
  const over = new AbortController();
  const late = sleep(LIMIT_SECONDS * 1000, undefined, { signal: over.signal }).then(() => {
    throw new UnreachableError(`The sign-in was not done within ${LIMIT_SECONDS} seconds`);
  });
  await Promise.race([ways[attempt.entry.protocol](attempt, over.signal), late]).finally(() => over.abort());
}

/** Each takes a thread, and its memory. */
const rdpClients = pLimit(2);

/** Signs in to a system as a person would, and rejects with the reason if that fails. */
export const signInWith = (attempt: Attempt) =>
  attempt.entry.protocol === 'RDP' ? rdpClients(attemptOnce, attempt) : attemptOnce(attempt);
