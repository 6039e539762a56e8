// As much of ASN.1 as RDCleanPath and the start of RDP need: tags of one byte, and definite lengths.
import type { Readable } from 'node:stream';
import { ApiError } from '../../../../contract/errors.ts';
import { extend } from '../bytes.ts';

export const [INTEGER, OCTETS, TEXT, SEQUENCE, FIELD] = [0x02, 0x04, 0x0c, 0x30, 0xa0];

export const malformed = () => new ApiError('invalid_input', 'The client sent something that is not RDP');

/** Lengths above two bytes are refused, which bounds every element at 64 KB. */
function headLength(bytes: Buffer) {
  const first = bytes.readUInt8(1);
  if (first === 0x80 || first > 0x82) throw malformed();
  return first < 0x80 ? 2 : first - 0x80 + 2;
}

function wholeLength(bytes: Buffer) {
  const head = headLength(bytes);
  return head + (head === 2 ? bytes.readUInt8(1) : bytes.readUIntBE(2, head - 2));
}

export const contentOf = (element: Buffer) => element.subarray(headLength(element), wholeLength(element));

export function childrenOf(element: Buffer) {
  const children = [];
  for (let rest = contentOf(element); rest.length > 0; rest = rest.subarray(wholeLength(rest)))
    children.push(rest.subarray(0, wholeLength(rest)));
  return children;
}

/** `start` is its first two bytes. */
export async function takeElement(stream: Readable, start: Buffer) {
  const head = await extend(stream, start, headLength(start));
  return extend(stream, head, wholeLength(head));
}

export function encode(tag: number, ...parts: Buffer[]) {
  const content = Buffer.concat(parts);
  const { length } = content;
  const long = length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...(length < 0x80 ? [length] : long)), content]);
}

// The layout of RDP's messages (MS-RDPBCGR, section 2.2). What these return shares memory with the frame.
const TPKT = 3;

/** After the TPKT and X.224 headers. */
const MCS = 7;
const [SEND_DATA_REQUEST, SEND_DATA_INDICATION] = [25, 26];

const afterLength = (bytes: Buffer) => bytes.subarray(bytes.readUInt8() & 0x80 ? 2 : 1);

/** A slow-path or a fast-path frame. `start` is its first two bytes. */
export async function takeFrame(stream: Readable, start: Buffer) {
  const isLong = start.readUInt8(1) >= 0x80;
  const head = await extend(stream, start, start[0] === TPKT ? 4 : isLong ? 3 : 2);
  const fastLength = isLong ? head.readUInt16BE(1) & 0x7fff : head.readUInt8(1);
  const length = start[0] === TPKT ? head.readUInt16BE(2) : fastLength;
  if (length < head.length) throw malformed();
  return extend(stream, head, length);
}

/** The settings in a Connect Initial or a Connect Response, by type. Each block includes its header. */
export function settingsOf(frame: Buffer) {
  // Its tag has two bytes, of which the second stands in for both.
  const conference = contentOf(childrenOf(frame.subarray(MCS + 1)).at(-1) ?? Buffer.alloc(0));
  const key = conference.indexOf(frame[MCS + 1] === 0x65 ? 'Duca' : 'McDn');
  if (key < 0) throw malformed();

  const blocks = new Map<number, Buffer>();
  for (let rest = afterLength(conference.subarray(key + 4)); rest.length >= 4;) {
    const [type, length] = [rest.readUInt16LE(), rest.readUInt16LE(2)];
    if (length < 4 || blocks.has(type)) throw malformed();
    blocks.set(type, rest.subarray(0, length));
    rest = rest.subarray(length);
  }
  return blocks;
}

/** What a frame sends on a channel, if it is that kind of frame. */
export function channelDataOf(frame: Buffer) {
  const kind = frame[0] === TPKT ? (frame[MCS] ?? 0) >> 2 : undefined;
  if (kind !== SEND_DATA_REQUEST && kind !== SEND_DATA_INDICATION) return undefined;
  return { channel: frame.readUInt16BE(MCS + 3), data: afterLength(frame.subarray(MCS + 6)) };
}
