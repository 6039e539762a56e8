// The browser's RDP client, run with no screen. It has a thread to itself because it needs a browser's globals.
import { parentPort, workerData } from 'node:worker_threads';
import { Backend, enableCredssp, init } from '@devolutions/iron-remote-desktop-rdp';
import type { RdpLogin } from '../../../contract/connect/desktops/endpoints.ts';
import { rdpFailureOf } from '../../../contract/connect/desktops/rdp-failure.ts';

/** Its other end is the thread that started this one. */
class ThreadSocket extends EventTarget {
  readyState = 1;
  #sent = Promise.resolve();

  constructor() {
    super();
    parentPort?.on('message', (bytes: Uint8Array) => {
      this.dispatchEvent(new MessageEvent('message', { data: new Uint8Array(bytes).buffer }));
    });
  }

  send(frame: Blob) {
    this.#sent = this.#sent.then(async () =>
      parentPort?.postMessage(Buffer.from(await frame.arrayBuffer()), []),
    );
  }

  close() {}
}

class BlindContext {
  putImageData() {}
}

Object.assign(globalThis, {
  WebSocket: ThreadSocket,
  CanvasRenderingContext2D: BlindContext,
  ImageData: Object,
  CloseEvent: Event,
});

const { Username, Domain, Password } = workerData as RdpLogin;
const ignore = () => {};
await init('OFF');
try {
  const session = await new Backend.SessionBuilder()
    .proxyAddress('ws://thread')
    .destination('system')
    .authToken('none')
    .username(Username)
    .serverDomain(Domain)
    .password(Password)
    .extension(enableCredssp(true))
    .desktopSize(new Backend.DesktopSize(1280, 800))
    .renderCanvas({ getContext: () => new BlindContext() })
    .setCursorStyleCallback(ignore)
    .setCursorStyleCallbackContext({})
    .remoteClipboardChangedCallback(ignore)
    .connect();
  await session.run();
} catch (error) {
  throw new Error(rdpFailureOf(error, Username).message, { cause: error });
}
