import type { Duplex } from 'node:stream';
import type { Provider } from '../../../engine/provider.ts';
import { dialPort, type SshTarget, UnreachableError } from '../../../engine/ssh.ts';

const HANDSHAKE_SECONDS = 20;

/** A connection to a port of a system, which ends when `signal` aborts. */
export async function dialSystem(
  provider: Pick<Provider, 'dial'>,
  { rangeId, address }: SshTarget,
  port: number,
  signal: AbortSignal,
) {
  const system = await dialPort(provider, rangeId, address, port);
  if (signal.aborted) system.destroy();
  signal.addEventListener('abort', () => system.destroy());
  // Whoever reads it finds it closed.
  return system.on('error', () => {});
}

/** An open port that says nothing would otherwise hold a connection, and its range, for ever. */
export function inTime<Result>(system: Duplex, handshake: Promise<Result>) {
  return new Promise<Result>((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new UnreachableError(`The desktop did not answer within ${HANDSHAKE_SECONDS} seconds`));
      system.destroy();
    }, HANDSHAKE_SECONDS * 1000);
    void handshake.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
