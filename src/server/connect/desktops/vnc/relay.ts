import { createCipheriv } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { ApiError } from '../../../../contract/errors.ts';
import { UnreachableError } from '../../../../engine/ssh.ts';
import { join } from '../../../platform/http/tunnel.ts';
import type { Limits } from '../admission.ts';
import { take } from '../bytes.ts';
import { inTime } from '../dial.ts';
import { vncFilters } from './filter.ts';

// The start of RFB (RFC 6143, section 7.1), towards a system and towards a viewer. Both end before ClientInit.
const [NO_PASSWORD, PASSWORD] = [1, 2];
const MAX_REASON = 200;

const takeNumber = async (stream: Duplex) => (await take(stream, 4)).readUInt32BE();

const mirrored = (byte: number) =>
  Number.parseInt(byte.toString(2).padStart(8, '0').split('').toReversed().join(''), 2);

/** DES under the password's first eight bytes. OpenSSL 3 has only triple DES, which with one key is the same. */
function answerTo(challenge: Buffer, password: string) {
  const key = Buffer.alloc(8);
  key.write(password);
  const tripled = Buffer.concat([key, key, key]).map(mirrored);
  return createCipheriv('des-ede3', tripled, null).setAutoPadding(false).update(challenge);
}

async function offeredMethods(system: Duplex, minor: number) {
  const methods =
    minor === 3
      ? [await takeNumber(system)].filter(Boolean)
      : [...(await take(system, (await take(system, 1)).readUInt8()))];
  if (methods.length > 0) return methods;
  const reason = await take(system, Math.min(await takeNumber(system), MAX_REASON));
  throw new UnreachableError(`The VNC server refused the connection: ${reason.toString()}`);
}

/** Signs in for the viewer, which so never learns the password. */
export async function signInToVnc(system: Duplex, password?: string) {
  const version = /^RFB (\d{3})\.(\d{3})\n$/.exec((await take(system, 12)).toString('latin1'));
  if (!version) throw new UnreachableError('What answers on that port is not a VNC server');
  const peerMinor = Number(version[1]) > 3 ? 8 : Number(version[2]);
  const minor = peerMinor < 7 ? 3 : Math.min(peerMinor, 8);
  system.write(`RFB 003.00${minor}\n`);

  const methods = await offeredMethods(system, minor);
  const method = [NO_PASSWORD, PASSWORD].find((known) => methods.includes(known));
  if (!method) throw new UnreachableError('The VNC server takes no plain VNC password. Turn on its VncAuth');
  if (minor > 3) system.write(Buffer.of(method));
  if (method === PASSWORD) {
    if (!password)
      throw new ApiError('system_refused', 'The VNC server asks for a password, and none is saved');
    system.write(answerTo(await take(system, 16), password));
  }
  if ((method === PASSWORD || minor === 8) && (await takeNumber(system)) !== 0)
    throw new ApiError('system_refused', 'The system refused the VNC password');
}

/** Plays a server that asks for no password. */
async function greetViewer(viewer: Duplex) {
  const version = 'RFB 003.008\n';
  viewer.write(version);
  if ((await take(viewer, version.length)).toString() !== version)
    throw new ApiError('invalid_input', 'The viewer must speak RFB 3.8');
  viewer.write(Buffer.of(1, NO_PASSWORD));
  await take(viewer, 1);
  viewer.write(Buffer.alloc(4));
}

interface Options {
  password?: string;
  limits: Pick<Limits, 'disableCopy' | 'disablePaste'>;
  signal: AbortSignal;
}

/** Shows any RFB server to a viewer, until either leaves. */
export async function relayVnc(viewer: Duplex, system: Duplex, { password, limits, signal }: Options) {
  await inTime(system, signInToVnc(system, password));
  await inTime(system, greetViewer(viewer));
  await join(viewer, system, { signal, ...vncFilters(limits) });
}
