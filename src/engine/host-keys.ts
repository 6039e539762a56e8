// An imported virtual machine may ignore the host key that it is offered, so its own is read and pinned instead.
import ssh2, { type ServerHostKeyAlgorithm } from 'ssh2';
import { IMPORTED_VM_IMAGE } from '../contract/ranges/systems/virtual-machines.ts';
import type { Provider } from './provider.ts';

/** As long as sshd waits for a sign-in. */
const LIMIT_MS = 120_000;

/** Best first. The last two are for the old systems that labs are made of. */
const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
  'ssh-dss',
];

export const bringsOwnHostKey = ({ imageId }: { imageId: string }) => imageId === IMPORTED_VM_IMAGE;

/** Those that make a server show this key, rather than another that it has. */
export function algorithmsFor(publicKey: string) {
  const [type] = publicKey.split(' ');
  const fitting = ALGORITHMS.filter(
    (name) => name === type || (type === 'ssh-rsa' && name.startsWith('rsa-')),
  );
  return fitting.length > 0 ? fitting : ALGORITHMS;
}

/** The key that an address shows, as a line of `authorized_keys`. Nothing if it does not speak SSH. */
export async function readHostKey(
  provider: Pick<Provider, 'dial'>,
  { rangeId, address, port = 22 }: { rangeId: string; address: string; port?: number },
) {
  const sock = await provider.dial(rangeId, address, port).catch(() => undefined);
  if (!sock) return undefined;
  return new Promise<string | undefined>((resolve) => {
    const client = new ssh2.Client();
    client.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
    client.connect({
      sock,
      username: 'root',
      readyTimeout: LIMIT_MS,
      algorithms: { serverHostKey: ALGORITHMS },
      hostVerifier(shown: Buffer) {
        const key = ssh2.utils.parseKey(shown);
        resolve(key instanceof Error ? undefined : `${key.type} ${shown.toString('base64')}`);
        return false;
      },
    });
  }).finally(() => sock.destroy());
}
