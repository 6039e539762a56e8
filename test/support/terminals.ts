import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { TerminalMessage } from '../../src/contract/connect/terminals/entities.ts';
import { type Endpoint, type InputOf, toRequest } from '../../src/contract/endpoint.ts';

/** A terminal's socket, as the console holds one. It acknowledges output for as long as `drawing` is set. */
export async function terminalAt<E extends Endpoint>(
  url: string,
  token: string,
  endpoint: E,
  input: InputOf<E>,
) {
  const socket = new WebSocket(url + toRequest(endpoint, input).url, {
    headers: { authorization: `Bearer ${token}` },
  });
  let undrawn = 0;
  const terminal = {
    socket,
    drawing: true,
    bytes: 0,
    /** The end of what was shown. */
    screen: '',
    messages: [] as TerminalMessage[],
    type: (text: string) => socket.send(Buffer.from(text)),
    draw() {
      socket.send(JSON.stringify({ type: 'ack', bytes: undrawn }));
      undrawn = 0;
    },
  };
  socket.on('message', (data: Buffer, isBinary) => {
    if (!isBinary) return void terminal.messages.push(JSON.parse(data.toString()));
    terminal.bytes += data.length;
    terminal.screen = (terminal.screen + data.subarray(-4096).toString()).slice(-4096);
    undrawn += data.length;
    if (terminal.drawing) terminal.draw();
  });
  await once(socket, 'message');
  return terminal;
}
