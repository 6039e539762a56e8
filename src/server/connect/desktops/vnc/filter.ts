// Takes clipboard text out of an RFB session. Messages carry no length of their own, so each kind has to be known.
import type { Readable } from 'node:stream';
import { ApiError } from '../../../../contract/errors.ts';
import { UnreachableError } from '../../../../engine/ssh.ts';
import type { Limits } from '../admission.ts';
import { extend, hasMore, pieces, take } from '../bytes.ts';

// prettier-ignore
const Encoding = {
  raw: 0, copyRect: 1, zrle: 16, desktopSize: -223, lastRect: -224, cursor: -239, qemuKeys: -258, qemuLights: -261,
  desktopName: -307, extendedDesktopSize: -308, fence: -312, continuousUpdates: -313, extendedMouse: -316,
  extendedClipboard: 0xc0a1e5ce | 0,
};

/** The extended mouse changes the length of a viewer's messages, once the server has agreed to it. */
const isHarmless = (encoding: number) => encoding !== Encoding.extendedMouse;

/** Those whose end can be found without decoding them. */
const isMeasurable = (encoding: number) => isHarmless(encoding) && Object.values(Encoding).includes(encoding);

const [CAPABILITIES, REQUEST] = [0x01, 0x02];

/** Of the extended clipboard's messages, these two hold no text and promise none. The other direction needs them. */
const isEmptyHanded = (actions: number) => (actions & CAPABILITIES) !== 0 || actions === REQUEST;

async function* cutText(stream: Readable, type: Buffer, blocked: boolean) {
  let head = await extend(stream, type, 8);
  const length = head.readInt32BE(4);
  const extended = length <= -4;
  if (extended) head = await extend(stream, head, 12);
  const passes = !blocked || (extended && isEmptyHanded(head.readUInt8(8)));
  if (passes) yield head;
  for await (const piece of pieces(stream, Math.abs(length) + 8 - head.length)) if (passes) yield piece;
}

async function fence(stream: Readable, type: Buffer) {
  const head = await extend(stream, type, 9);
  return extend(stream, head, 9 + head.readUInt8(8));
}

async function setEncodings(viewer: Readable, type: Buffer, isAllowed: (encoding: number) => boolean) {
  const head = await extend(viewer, type, 4);
  const list = await take(viewer, head.readUInt16BE(2) * 4);
  const asked = Array.from({ length: list.length / 4 }, (_, index) =>
    list.subarray(index * 4, index * 4 + 4),
  );
  const kept = asked.filter((encoding) => isAllowed(encoding.readInt32BE()));
  head.writeUInt16BE(kept.length, 2);
  return Buffer.concat([head, ...kept]);
}

/** For `join`, from ClientInit on. The system's side is parsed only if copying is off. */
export function vncFilters({ disableCopy, disablePaste }: Pick<Limits, 'disableCopy' | 'disablePaste'>) {
  let bytesPerPixel: number | undefined;
  let drawing = false;

  async function viewerMessage(viewer: Readable, type: Buffer) {
    switch (type.readUInt8()) {
      case 0: {
        const pixelFormat = await extend(viewer, type, 20);
        // With an update under way, nobody could tell which format it is in.
        if (drawing) break;
        bytesPerPixel = pixelFormat.readUInt8(4) >> 3;
        return pixelFormat;
      }
      case 2:
        return setEncodings(viewer, type, disableCopy ? isMeasurable : isHarmless);
      case 3: // Update request
      case 150: // Continuous updates
        drawing = true;
        return extend(viewer, type, 10);
      case 4: // Key
        return extend(viewer, type, 8);
      case 5: // Pointer
        return extend(viewer, type, 6);
      case 248:
        return fence(viewer, type);
      case 251: {
        const desktopSize = await extend(viewer, type, 8);
        return extend(viewer, desktopSize, 8 + desktopSize.readUInt8(6) * 16);
      }
      case 255: {
        const qemuKey = await extend(viewer, type, 12);
        if (qemuKey[1] === 0) return qemuKey;
      }
    }
    throw new ApiError('invalid_input', `The viewer sent RFB message ${type[0]}, which is not allowed here`);
  }

  async function* toFar(viewer: Readable) {
    yield await take(viewer, 1);
    while (await hasMore(viewer)) {
      const type = await take(viewer, 1);
      if (type[0] === 6) yield* cutText(viewer, type, disablePaste);
      else yield await viewerMessage(viewer, type);
    }
  }

  async function* rectangleBody(system: Readable, head: Buffer) {
    const [width, height, encoding] = [head.readUInt16BE(4), head.readUInt16BE(6), head.readInt32BE(8)];
    const pixels = width * height * (bytesPerPixel ?? 0);
    if (!isMeasurable(encoding)) throw new UnreachableError('The VNC server used an encoding not asked for');
    if (encoding === Encoding.raw) yield* pieces(system, pixels);
    if (encoding === Encoding.cursor) yield* pieces(system, pixels + Math.ceil(width / 8) * height);
    if (encoding === Encoding.copyRect) yield* pieces(system, 4);
    if (encoding === Encoding.qemuLights) yield* pieces(system, 1);
    if ([Encoding.zrle, Encoding.desktopName, Encoding.extendedDesktopSize].includes(encoding)) {
      const size = await take(system, 4);
      yield size;
      yield* pieces(
        system,
        encoding === Encoding.extendedDesktopSize ? size.readUInt8() * 16 : size.readUInt32BE(),
      );
    }
  }

  async function* update(system: Readable, type: Buffer) {
    const head = await extend(system, type, 4);
    yield head;
    for (let left = head.readUInt16BE(2); left > 0; left -= 1) {
      const rectangle = await take(system, 12);
      yield rectangle;
      if (rectangle.readInt32BE(8) === Encoding.lastRect) return;
      yield* rectangleBody(system, rectangle);
    }
  }

  async function* toNear(system: Readable) {
    const serverInit = await take(system, 24);
    bytesPerPixel ??= serverInit.readUInt8(4) >> 3;
    yield serverInit;
    yield* pieces(system, serverInit.readUInt32BE(20));

    while (await hasMore(system)) {
      const type = await take(system, 1);
      if (type[0] === 0) yield* update(system, type);
      else if (type[0] === 3) yield* cutText(system, type, true);
      else if (type[0] === 248) yield await fence(system, type);
      // The bell, and the end of continuous updates.
      else if (type[0] === 2 || type[0] === 150) yield type;
      else if (type[0] === 1) {
        const colours = await extend(system, type, 6);
        yield await extend(system, colours, 6 + colours.readUInt16BE(4) * 6);
      } else throw new UnreachableError(`The VNC server sent the unknown message ${type[0]}`);
    }
  }

  return { toFar: disableCopy || disablePaste ? toFar : undefined, toNear: disableCopy ? toNear : undefined };
}
