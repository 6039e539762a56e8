// Reading a protocol from a stream. Nothing is read ahead, so the stream can be handed on at any point.
import type { Readable } from 'node:stream';
import { UnreachableError } from '../../../engine/ssh.ts';

const WAKING = ['readable', 'end', 'close'];

/** Waits for a byte. False if the stream ends first. */
export async function hasMore(stream: Readable) {
  for (;;) {
    if (stream.destroyed || stream.readableEnded) return false;
    stream.read(0);
    if (stream.readableLength > 0) return true;
    await new Promise<void>((resolve) => {
      const wake = () => {
        for (const event of WAKING) stream.off(event, wake);
        resolve();
      };
      for (const event of WAKING) stream.on(event, wake);
    });
  }
}

/** The next `length` bytes as they arrive, so that a length which the other side chose costs no memory. */
export async function* pieces(stream: Readable, length: number) {
  for (let left = length; left > 0;) {
    if (stream.readableLength === 0 && !(await hasMore(stream)))
      throw new UnreachableError('The system closed the connection');
    const piece = stream.read(Math.min(left, stream.readableLength)) as Buffer | null;
    if (!piece) throw new UnreachableError('The system closed the connection');
    left -= piece.length;
    yield piece;
  }
}

export async function take(stream: Readable, length: number) {
  const parts = [];
  for await (const piece of pieces(stream, length)) parts.push(piece);
  return Buffer.concat(parts);
}

/** Reads on until `start`, which was taken from the same stream, is `length` long. */
export const extend = async (stream: Readable, start: Buffer, length: number) =>
  Buffer.concat([start, await take(stream, length - start.length)]);
