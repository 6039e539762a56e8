// The part of noVNC that we use. Its published types describe an older release, with other module paths.

declare module '@novnc/novnc' {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, channel: WebSocket);
    background: string;
    resizeSession: boolean;
    scaleViewport: boolean;
    clipboardPasteFrom(text: string): void;
    disconnect(): void;
    focus(): void;
    sendCtrlAltDel(): void;
  }
}
