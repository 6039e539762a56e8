import type { openDesktop } from '../../../contract/connect/desktops/endpoints.ts';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { ApiError, type ErrorCode } from '../../../contract/errors.ts';

/** What the toolbar can do to a connected desktop, whatever its protocol. */
export interface Viewer {
  focus: () => void;
  /** Whether the desktop takes the size of its element, or keeps its own and scrolls. */
  setFit: (fit: boolean) => void;
  setClipboard: (text: string) => void;
  sendCtrlAltDel: () => void;
}

export interface Stage {
  element: HTMLElement;
  signal: AbortSignal;
  /** Ends this connection and makes another. */
  restart: () => void;
  onConnected: (viewer: Viewer) => void;
  onClipboard: (text: string) => void;
}

/** One connection. It resolves when the user signs out of the desktop, and rejects with why it broke. */
export type ShowDesktop = (stage: Stage) => Promise<void>;

/**
 * The server's last word on a socket is a text frame, which must not reach the protocol's client.
 * Call this before that listens.
 */
export function watchForRefusal(socket: WebSocket, onRefusal: (error: ApiError) => void) {
  socket.addEventListener('message', (event) => {
    if (typeof event.data !== 'string') return;
    event.stopImmediatePropagation();
    const { code, message } = JSON.parse(event.data) as OutputOf<typeof openDesktop>;
    onRefusal(new ApiError(code as ErrorCode, message));
  });
}
