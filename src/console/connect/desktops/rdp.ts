import { Backend, enableCredssp, init } from '@devolutions/iron-remote-desktop-rdp';
import type { RdpLogin } from '../../../contract/connect/desktops/endpoints.ts';
import { rdpFailureOf } from '../../../contract/connect/desktops/rdp-failure.ts';
import { socketAddress } from '../../api/client.ts';
import { forwardInput, sendCtrlAltDel } from './rdp-input.ts';
import { type Stage, watchForRefusal } from './viewer.ts';

const ready = init('ERROR');

/** A new size takes a new connection, so the window must first have come to rest. */
const RESIZE_DELAY_MS = 500;

type Clipboard = InstanceType<typeof Backend.ClipboardData>;

/** RDP wants an even width, and sides from 200 to 8192. */
function sizeOf({ offsetWidth, offsetHeight }: HTMLElement) {
  const bounded = (side: number) => Math.max(200, Math.min(side, 8192));
  return [bounded(offsetWidth - (offsetWidth % 2)), bounded(offsetHeight)] as const;
}

/** The library opens its own socket and offers no way to it, so the constructor is watched until it does. */
function onceOpened(address: string, listener: (socket: WebSocket) => void, signal: AbortSignal) {
  const { WebSocket: native } = window;
  const restore = () => (window.WebSocket = native);
  signal.addEventListener('abort', restore);
  window.WebSocket = class extends native {
    constructor(url: string | URL, protocols?: string | string[]) {
      super(url, protocols);
      if (url !== address) return;
      signal.removeEventListener('abort', restore);
      restore();
      listener(this);
    }
  };
}

/** xrdp takes a resize but does not confirm it, which leaves the client at the old size. A session outlives its connection. */
function keepFitting(canvas: HTMLCanvasElement, { element, signal, restart }: Stage) {
  let timer: number | undefined;
  const asked = String(sizeOf(element));
  function resize() {
    if (String(sizeOf(element)) !== asked) restart();
  }
  const observer = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = window.setTimeout(resize, RESIZE_DELAY_MS);
  });
  function setFit(fit: boolean) {
    canvas.toggleAttribute('data-fit', fit);
    clearTimeout(timer);
    if (fit && !signal.aborted) observer.observe(element);
    else observer.disconnect();
  }
  signal.addEventListener('abort', () => setFit(false));
  return setFit;
}

async function run(address: string, login: RdpLogin, canvas: HTMLCanvasElement, stage: Stage) {
  let ours = '';
  function offerClipboard() {
    const content = new Backend.ClipboardData();
    if (ours) content.addText('text/plain', ours);
    session.onClipboardPaste(content).catch(() => {});
  }
  function readClipboard(content: Clipboard) {
    const text: unknown = content
      .items()
      .find((item) => item.mimeType() === 'text/plain')
      ?.value();
    if (typeof text === 'string') stage.onClipboard(text.replaceAll('\r\n', '\n'));
  }
  function setCursor(kind: string, image?: string, x = 0, y = 0) {
    canvas.style.cursor =
      kind === 'url' ? `url("${image}") ${x} ${y}, default` : kind.replace('hidden', 'none');
  }

  const setFit = keepFitting(canvas, stage);
  const session = await new Backend.SessionBuilder()
    .proxyAddress(address)
    // The server goes by the ticket in the address, but the library insists on these two.
    .destination('system')
    .authToken('none')
    .username(login.Username)
    .serverDomain(login.Domain)
    .password(login.Password)
    .extension(enableCredssp(true))
    .desktopSize(new Backend.DesktopSize(...sizeOf(stage.element)))
    .renderCanvas(canvas)
    .setCursorStyleCallback(setCursor)
    .setCursorStyleCallbackContext(canvas)
    .remoteClipboardChangedCallback(readClipboard)
    .forceClipboardUpdateCallback(offerClipboard)
    .connect();

  forwardInput(canvas, session, stage.signal);
  stage.onConnected({
    focus: () => canvas.focus({ preventScroll: true }),
    setFit,
    setClipboard(text) {
      ours = text;
      offerClipboard();
    },
    sendCtrlAltDel: () => sendCtrlAltDel(session),
  });
  await session.run();
}

export async function showRdp(url: string, login: RdpLogin, stage: Stage) {
  const { element, signal } = stage;
  await ready;
  signal.throwIfAborted();
  const canvas = element.appendChild(document.createElement('canvas'));
  canvas.tabIndex = -1;
  signal.addEventListener('abort', () => canvas.remove());

  const address = socketAddress(url);
  return new Promise<void>((resolve, reject) => {
    const watch = (socket: WebSocket) => {
      watchForRefusal(socket, reject);
      signal.addEventListener('abort', () => socket.close());
    };
    onceOpened(address, watch, signal);
    run(address, login, canvas, stage).then(resolve, (error: unknown) =>
      reject(rdpFailureOf(error, login.Username)),
    );
  });
}
