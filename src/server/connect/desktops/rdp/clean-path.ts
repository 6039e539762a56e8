// RDCleanPath: a browser cannot speak TLS over a WebSocket, so it asks the server to do that part of RDP.
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import { UnreachableError } from '../../../../engine/ssh.ts';
import { extend, take } from '../bytes.ts';
import * as der from './framing.ts';

const VERSION = Buffer.of(0x0d, 0x3e);
const Field = {
  version: der.FIELD,
  x224: der.FIELD + 6,
  certificates: der.FIELD + 7,
  address: der.FIELD + 9,
};

const [TPKT, AGREED] = [3, 2];
const [NO_TLS, TLS_ONLY] = [0, 1];

/** Passes on the client's opening message and starts TLS. The destination that the client names is ignored. */
export async function openCleanPath(client: Duplex, system: Duplex, address: string) {
  const request = await der.takeElement(client, await take(client, 2));
  const x224 = der.childrenOf(request).find(([tag]) => tag === Field.x224);
  if (!x224) throw der.malformed();
  const opening = der.contentOf(der.contentOf(x224));
  if (opening[0] !== TPKT || opening.readUInt16BE(2) !== opening.length) throw der.malformed();
  system.write(opening);

  const head = await take(system, 4);
  if (head[0] !== TPKT) throw new UnreachableError('What answers on that port is not an RDP server');
  const reply = await extend(system, head, head.readUInt16BE(2));
  const security = reply.length >= 19 && reply[11] === AGREED ? reply.readUInt32LE(15) : NO_TLS;
  if (security === NO_TLS) throw new UnreachableError('The RDP server does not offer TLS');

  // Systems sign their own certificates, so there is nobody to vouch for one.
  const secured = connect({ socket: system, rejectUnauthorized: false }).on('error', () => {});
  await once(secured, 'secureConnect').catch(() => {
    throw new UnreachableError('TLS with the RDP server failed');
  });
  client.write(
    der.encode(
      der.SEQUENCE,
      der.encode(Field.version, der.encode(der.INTEGER, VERSION)),
      der.encode(Field.x224, der.encode(der.OCTETS, reply)),
      der.encode(
        Field.certificates,
        der.encode(der.SEQUENCE, der.encode(der.OCTETS, secured.getPeerCertificate().raw)),
      ),
      der.encode(Field.address, der.encode(der.TEXT, Buffer.from(address))),
    ),
  );
  return { secured, checksPasswordFirst: security !== TLS_ONLY };
}
