import { once } from 'node:events';
import { connect, isIPv4 } from 'node:net';
import { contains } from '../../../contract/ranges/network/addresses.ts';
import { surroundings } from '../surroundings.ts';

const CONNECT_TIMEOUT_MS = 10_000;

/** Connects to an admin box's SSH. */
export async function reachAdminBox(host: string) {
  const { within, port } = surroundings.adminBoxes;
  if (!isIPv4(host) || !contains(within, host))
    throw new Error(`The Admin Box's address ${host} is not in ${within}`);
  const socket = connect({ host, port, noDelay: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw new Error(`The Admin Box does not answer on SSH at ${host}`, { cause: error });
  }
}
