import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import type { HttpCheck } from '../../../contract/exercises/checks/entities.ts';

/** Texts are looked for in this much of a body, and no more is read. */
const BODY_LIMIT = 256 * 1024;

async function get(connection: Duplex, { System, Port, Path, Tls }: HttpCheck, signal: AbortSignal) {
  // Ranges have no authority to vouch for their certificates.
  const socket = Tls ? connect({ socket: connection, rejectUnauthorized: false }) : connection;
  const asked = request({
    path: Path,
    headers: { host: Port === (Tls ? 443 : 80) ? System : `${System}:${Port}`, accept: '*/*' },
    createConnection: () => socket,
    signal,
  });
  // An error after the head of the reply also ends its body, and is noticed there.
  asked.on('error', () => {}).once('socket', () => socket.resume());
  const [reply] = (await once(asked.end(), 'response', { signal })) as [IncomingMessage];
  return reply;
}

async function startOf(reply: IncomingMessage) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) >= BODY_LIMIT) break;
  }
  return Buffer.concat(chunks).toString('utf8', 0, BODY_LIMIT);
}

/** The reasons do not quote the texts, or a team could serve just those. */
export async function askHttp(connection: Duplex, check: HttpCheck, signal: AbortSignal) {
  const { Status, Contains, Lacks } = check;
  const reply = await get(connection, check, signal);
  const output = await startOf(reply);
  const answered = `The service answered ${reply.statusCode}`;
  const fault = [
    reply.statusCode !== Status && `${answered}, not ${Status}`,
    !output.includes(Contains) && `${answered}, without the expected text`,
    Lacks !== '' && output.includes(Lacks) && `${answered}, with text that must not be there`,
  ].find(Boolean);
  return { passed: !fault, reason: fault || answered, output };
}
