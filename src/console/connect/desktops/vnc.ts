import RFB from '@novnc/novnc';
import { socketAddress } from '../../api/client.ts';
import { type Stage, watchForRefusal } from './viewer.ts';

/** Shows whatever speaks RFB, with no password, at an address of the API. */
export function showVnc(url: string, { element, signal, onConnected, onClipboard }: Stage) {
  return new Promise<void>((_resolve, reject) => {
    signal.throwIfAborted();
    const socket = new WebSocket(socketAddress(url));
    watchForRefusal(socket, reject);
    signal.addEventListener('abort', () => socket.close());

    const rfb = new RFB(element, socket);
    rfb.background = 'none';
    rfb.addEventListener('clipboard', (event) =>
      onClipboard((event as CustomEvent<{ text: string }>).detail.text),
    );
    // RFB does not say why it ends.
    rfb.addEventListener('disconnect', () => reject(new Error('Disconnected')));
    rfb.addEventListener('connect', () =>
      onConnected({
        focus: () => rfb.focus(),
        setFit(fit) {
          // Scaling is for servers that cannot resize.
          rfb.scaleViewport = fit;
          rfb.resizeSession = fit;
        },
        setClipboard: (text) => rfb.clipboardPasteFrom(text),
        sendCtrlAltDel: () => rfb.sendCtrlAltDel(),
      }),
    );
  });
}
