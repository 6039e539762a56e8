import { Backend } from '@devolutions/iron-remote-desktop-rdp';
import { scancodeOf } from './scancodes.ts';

const { DeviceEvent, InputTransaction, SessionBuilder } = Backend;

export type Session = Awaited<ReturnType<InstanceType<typeof SessionBuilder>['connect']>>;

function apply(session: Session, ...events: ReturnType<typeof DeviceEvent.mouseMove>[]) {
  const transaction = new InputTransaction();
  for (const event of events) transaction.addEvent(event);
  session.applyInputs(transaction);
}

const pressing = (scancodes: Iterable<number>) =>
  Array.from(scancodes, (each) => DeviceEvent.keyPressed(each));
const releasing = (scancodes: Iterable<number>) =>
  Array.from(scancodes, (each) => DeviceEvent.keyReleased(each));

export function sendCtrlAltDel(session: Session) {
  const keys = ['ControlLeft', 'AltLeft', 'Delete'].flatMap((code) => scancodeOf({ key: code, code }) ?? []);
  apply(session, ...pressing(keys), ...releasing(keys.toReversed()));
}

const isTyping = (event: KeyboardEvent) =>
  /^.$/u.test(event.key) &&
  (event.getModifierState('AltGraph') || !(event.ctrlKey || event.altKey || event.metaKey));

/** Characters travel as themselves, so that the system's keyboard layout need not be the user's. */
function forwardKeys(canvas: HTMLCanvasElement, session: Session, options: AddEventListenerOptions) {
  const held = new Map<string, number>();

  function down(event: KeyboardEvent) {
    event.preventDefault();
    const scancode = scancodeOf(event);
    if (isTyping(event)) {
      const modifiers = [...held].flatMap(([code, key]) => (/^(Shift|Control)/.test(code) ? key : []));
      const character = [DeviceEvent.unicodePressed(event.key), DeviceEvent.unicodeReleased(event.key)];
      apply(session, ...releasing(modifiers), ...character, ...pressing(modifiers));
    } else if (scancode) {
      held.set(event.code, scancode);
      apply(session, DeviceEvent.keyPressed(scancode));
    }
  }
  function up(event: KeyboardEvent) {
    event.preventDefault();
    const scancode = held.get(event.code);
    held.delete(event.code);
    if (scancode) apply(session, DeviceEvent.keyReleased(scancode));
  }
  function leave() {
    held.clear();
    session.releaseAllInputs();
  }
  canvas.addEventListener('keydown', down, options);
  canvas.addEventListener('keyup', up, options);
  canvas.addEventListener('blur', leave, options);
}

function forwardPointer(canvas: HTMLCanvasElement, session: Session, options: AddEventListenerOptions) {
  function positionOf({ clientX, clientY }: MouseEvent) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const scaled = (share: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    return DeviceEvent.mouseMove(
      scaled((clientX - left) / width, canvas.width),
      scaled((clientY - top) / height, canvas.height),
    );
  }
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ) => canvas.addEventListener(name, listener, options);

  // So that a drag which leaves the screen still ends.
  on('pointerdown', ({ pointerId }) => canvas.setPointerCapture(pointerId));
  on('contextmenu', (event) => event.preventDefault());
  on('mousemove', (event) => apply(session, positionOf(event)));
  on('mousedown', (event) => apply(session, positionOf(event), DeviceEvent.mouseButtonPressed(event.button)));
  on('mouseup', (event) => apply(session, positionOf(event), DeviceEvent.mouseButtonReleased(event.button)));
  on('wheel', (event) => {
    event.preventDefault();
    const vertical = event.deltaY !== 0;
    apply(
      session,
      DeviceEvent.wheelRotations(vertical, vertical ? -event.deltaY : event.deltaX, event.deltaMode),
    );
  });
}

export function forwardInput(canvas: HTMLCanvasElement, session: Session, signal: AbortSignal) {
  forwardKeys(canvas, session, { signal });
  forwardPointer(canvas, session, { signal, passive: false });
}
