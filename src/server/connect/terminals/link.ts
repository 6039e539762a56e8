import type { WebSocket } from '@fastify/websocket';
import { ApiError } from '../../../contract/errors.ts';
import { terminalRequest } from '../../../contract/ranges/systems/endpoints.ts';

/** How much output a browser may have left undrawn. */
const BACKLOG_LIMIT = 256 * 1024;

export interface Size {
  cols: number;
  rows: number;
}

interface Listener {
  /** May throw an `ApiError`, which ends the link. */
  input?: (keys: Buffer) => void;
  resize?: (size: Size) => void;
  /** The backlog has shrunk. */
  progress: () => void;
}

function parseRequest(text: string) {
  try {
    return terminalRequest.parse(JSON.parse(text));
  } catch {
    throw new ApiError('invalid_input', 'A text frame must be a resize or an ack');
  }
}

/** A browser's end of a terminal, which knows how far behind that browser is. */
export function linkTo(socket: WebSocket, { input, resize, progress }: Listener) {
  let unacknowledged = 0;

  function receive(data: Buffer, isBinary: boolean) {
    if (isBinary) return input?.(data);
    const request = parseRequest(data.toString());
    if (request.type === 'resize') return resize?.({ cols: request.cols, rows: request.rows });
    unacknowledged = Math.max(0, unacknowledged - request.bytes);
    return progress();
  }

  return {
    /** Rejects when the browser sends what cannot be taken. */
    broken: new Promise<never>((_resolve, reject) => {
      socket.on('message', (data: Buffer, isBinary) => {
        try {
          receive(data, isBinary);
        } catch (error) {
          reject(error);
        }
      });
    }),

    // The socket's own queue counts too, since a client can acknowledge what it never read.
    isBehind: () => Math.max(unacknowledged, socket.bufferedAmount) > BACKLOG_LIMIT,

    write(output: Buffer) {
      unacknowledged += output.length;
      socket.send(output, progress);
    },
  };
}
