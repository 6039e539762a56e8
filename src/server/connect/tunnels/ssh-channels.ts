// Joins the channels of two SSH connections, at the pace of whichever end is slower.
import { once } from 'node:events';
import { type Duplex, type Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { callbackify } from 'node:util';
import pLimit from 'p-limit';
import type { ClientChannel, ServerChannel } from 'ssh2';

/** What the two connections run on. */
export interface Transports {
  caller: Duplex;
  system: Duplex;
}

const NO_EXIT_STATUS = 255;

/**
 * Makes the copier for one channel's outputs. ssh2 heeds only the peer's window, which the peer may make as large as
 * it likes, so this also waits for the transport. And ssh2 keeps a chunk that once had to wait for the window,
 * and sends it again when standard error has to wait, so chunks take turns and are then forgotten.
 *
 * Nothing public forgets one: `_write` in ssh2's lib/Channel.js sets the two fields, and CHANNEL_WINDOW_ADJUST in
 * lib/server.js reads them and never clears them. So ssh2 is pinned, and `ways-in.test.ts` floods both outputs.
 */
function copierTo(channel: Duplex, transport: Duplex) {
  const oneAtATime = pLimit(1);
  const write = async (to: Writable, chunk: Buffer) => {
    await new Promise((resolve) => to.write(chunk, resolve));
    Object.assign(channel, { _chunk: undefined, _chunkcb: undefined });
    if (transport.writableNeedDrain) await once(transport, 'drain');
  };
  const writeInOrder = callbackify((to: Writable, chunk: Buffer) => oneAtATime(write, to, chunk));
  return (from: Readable, to: Writable = channel) => {
    const sink = new Writable({
      write: (chunk: Buffer, _encoding, done) => writeInOrder(to, chunk, done),
    });
    // A channel that fails takes its connection with it, which is where that is noticed.
    return finished(from.pipe(sink)).catch(() => {});
  };
}

function joinInput(callerChannel: ServerChannel, systemChannel: ClientChannel, transports: Transports) {
  const copied = copierTo(systemChannel, transports.system)(callerChannel).then(() => systemChannel.end());
  for (const channel of [callerChannel, systemChannel]) channel.on('error', () => {});
  // ssh2 closes a channel only once its input has been read.
  systemChannel.on('close', () => callerChannel.unpipe().resume());
  return copied;
}

/** A shell, a command or a subsystem. */
export async function joinSession(
  callerChannel: ServerChannel,
  systemChannel: ClientChannel,
  transports: Transports,
) {
  void joinInput(callerChannel, systemChannel, transports);
  const exit = new Promise<[code?: number | null, signal?: string]>((resolve) =>
    systemChannel.once('close', (...status: [number | null, string]) => resolve(status)),
  );
  const copy = copierTo(callerChannel, transports.caller);
  await Promise.all([copy(systemChannel), copy(systemChannel.stderr, callerChannel.stderr)]);

  const [code] = await exit;
  callerChannel.exit(code ?? NO_EXIT_STATUS);
  callerChannel.end();
}

/** A forwarded connection. */
export async function joinConnection(
  callerChannel: ServerChannel,
  systemChannel: ClientChannel,
  transports: Transports,
) {
  const input = joinInput(callerChannel, systemChannel, transports);
  callerChannel.on('close', () => void input.then(() => systemChannel.close()));
  await copierTo(callerChannel, transports.caller)(systemChannel);
  callerChannel.end();
}
