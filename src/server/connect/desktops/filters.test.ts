import { once } from 'node:events';
import { Duplex, PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { join } from '../../platform/http/tunnel.ts';
import { rdpFilters } from './rdp/filter.ts';
import { encode, OCTETS } from './rdp/framing.ts';
import { vncFilters } from './vnc/filter.ts';

const bytes = (...parts: (number[] | Uint8Array | string)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
const be16 = (value: number) => [value >> 8, value & 0xff];
const be32 = (value: number) => [...be16((value >> 16) & 0xffff), ...be16(value & 0xffff)];
const le16 = (value: number) => be16(value).toReversed();
const le32 = (value: number) => be32(value).toReversed();
const zeros = (length: number) => Buffer.alloc(length);

/** Delivers it `size` bytes at a time, as a network may. */
function dribble(whole: Buffer, size: number) {
  const count = Math.ceil(whole.length / size);
  const parts = Array.from({ length: count }, (_, at) => whole.subarray(at * size, (at + 1) * size));
  return Readable.from(parts, { objectMode: false, highWaterMark: 1 });
}

const content = fc.uint8Array({ maxLength: 40 });
const kept = (message: Buffer) => ({ message, passes: true });
const clipboardMessages = (type: number) => [
  content.map((text) => ({ message: bytes([type, 0, 0, 0], be32(text.length), text), passes: false })),
  fc.tuple(fc.constantFrom(0x1f, 0x02, 0x08, 0x10), content).map(([actions, rest]) => ({
    message: bytes([type, 0, 0, 0], be32(-4 - rest.length), [actions, 0, 0, 1], rest),
    passes: actions === 0x1f || actions === 0x02,
  })),
];
const update = (encoding: number, body: Buffer) =>
  kept(bytes([0, 0, 0, 1, 0, 0, 0, 0, 0, 3, 0, 2], be32(encoding), body));

test.each([
  {
    side: 'toFar' as const,
    start: bytes([1]),
    messages: [
      ...clipboardMessages(6),
      // Full of the byte that starts a clipboard message.
      fc.constantFrom([4, 6, 6, 6, 6, 6, 6, 6], [5, 6, 6, 6, 6, 6]).map((event) => kept(bytes(event))),
    ],
  },
  {
    side: 'toNear' as const,
    start: bytes([0, 9, 0, 9, 32], zeros(15), be32(4), 'desk'),
    messages: [
      ...clipboardMessages(3),
      content.map((data) => update(16, bytes(be32(data.length), data))),
      fc.constantFrom(update(0, Buffer.alloc(24, 3)), update(-239, Buffer.alloc(26, 3)), kept(bytes([2]))),
    ],
  },
])(
  'RFB $side loses its clipboard text and nothing else, however it is cut up',
  async ({ side, start, messages }) => {
    const property = fc.asyncProperty(
      fc.array(fc.oneof(...messages)),
      fc.integer({ min: 1, max: 60 }),
      async (sent, size) => {
        const filter = vncFilters({ disableCopy: true, disablePaste: true })[side]!;
        const wire = (some: typeof sent) => bytes(start, ...some.map(({ message }) => message));
        expect(await buffer(filter(dribble(wire(sent), size)))).toEqual(
          wire(sent.filter(({ passes }) => passes)),
        );
      },
    );
    await fc.assert(property, { numRuns: 50 });
  },
);

test('with copying off, a viewer can ask only for encodings that the filter can measure', async () => {
  const asking = (...encodings: number[]) => bytes([1, 2, 0], be16(encodings.length), ...encodings.map(be32));
  const filter = vncFilters({ disableCopy: true, disablePaste: false }).toFar!;
  expect(await buffer(filter(dribble(asking(7, 16, -316, 0), 5)))).toEqual(asking(16, 0));
});

const [IO, DRIVES, CLIPBOARD] = [1003, 1004, 1005];
const tpkt = (body: Buffer) => bytes([3, 0], be16(body.length + 7), [2, 0xf0, 0x80], body);
const block = (type: number, body: Buffer) => bytes(le16(type), le16(body.length + 4), body);
const settings = (tag: number, key: string, blocks: Buffer) =>
  tpkt(bytes([0x7f], encode(tag, encode(OCTETS, bytes(key, [blocks.length], blocks)))));
const onChannel = (channel: number, data: Buffer) =>
  tpkt(bytes([0x64, 0, 6], be16(channel), [0x70, data.length], data));
const chunk = (flags: number, type: number) =>
  onChannel(CLIPBOARD, bytes(le32(8), le32(flags), le16(type), zeros(6)));

const FRAMES = {
  key: bytes([4, 4, 0, 0x1e]),
  drive: onChannel(DRIVES, zeros(16)),
  formats: chunk(3, 2),
  copy: chunk(3, 4),
  paste: chunk(1, 5),
  restOfPaste: chunk(2, 2),
  file: chunk(3, 8),
};

test.each([
  [{}, 'key drive formats copy paste restOfPaste file'],
  [{ disableCopy: true }, 'key formats paste restOfPaste'],
  [{ disablePaste: true }, 'key formats copy file'],
  [{ disableFileTransfer: true }, 'key formats copy paste restOfPaste'],
])('an RDP client under %j gets through: %s', async (limits, passing) => {
  const none = { disableCopy: false, disablePaste: false, disableFileTransfer: false };
  const { toFar, toNear } = rdpFilters({ ...none, ...limits }, () => {});
  const [client, system] = [new PassThrough(), new PassThrough()];
  const [far, near] = [toFar(client), toNear(system)];

  const credssp = encode(0x30, zeros(300));
  const channels = bytes(le32(2), 'rdpdr', zeros(7), 'cliprdr', zeros(5));
  client.write(bytes(credssp, settings(0x65, 'Duca', block(0xc003, channels))));
  expect((await far.next()).value).toEqual(credssp);
  await far.next();
  system.end(settings(0x66, 'McDn', block(0x0c03, bytes(le16(IO), le16(2), le16(DRIVES), le16(CLIPBOARD)))));
  await buffer(near);

  const info = (flags: number) => onChannel(IO, bytes(le32(0x40), le32(0), le32(flags)));
  client.end(bytes(info(0x10), ...Object.values(FRAMES)));
  const expected = passing.split(' ').map((name) => FRAMES[name as keyof typeof FRAMES]);
  expect(await buffer(far)).toEqual(bytes(info(0x18), ...expected));
});

test('a system that floods is read no faster than its viewer takes it', async () => {
  let produced = 0;
  const system = new Duplex({
    read() {
      produced += 1;
      if (produced < 1000) this.push(zeros(65_536));
    },
  });
  const stalled = new Duplex({ read() {}, write: () => void stalled.emit('reached') });
  const reached = once(stalled, 'reached');
  const leaving = new AbortController();
  const joined = join(stalled, system, { signal: leaving.signal });
  await reached;
  await turn();
  expect(produced).toBeLessThan(5);
  leaving.abort();
  await joined;
  expect([system.destroyed, stalled.destroyed]).toEqual([true, true]);
});
