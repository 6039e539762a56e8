// Tells what a file is from its first bytes, before any program opens it. Its name counts for nothing.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';

export type DiskFormat = 'qcow2' | 'vmdk' | 'vhdx' | 'raw';

/** The start of a file, filled up with zeros, and the size of all of it. */
export interface Head {
  bytes: Buffer;
  size: number;
}

export const HEAD_BYTES = 64 * 1024;
const SECTOR = 512;

export const truncated = (detail: string) => new Error(`The image is truncated or damaged: ${detail}`);
export const pointsOutside = (detail: string) => new Error(`The image points outside itself: ${detail}`);

/** It may be a sandbox's doing, so it is not followed if it is a link, nor waited for if it is a pipe. */
export async function headOf(path: string): Promise<Head> {
  await using file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const { buffer } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
  return { bytes: buffer, size: (await file.stat()).size };
}

const has = (bytes: Buffer, offset: number, text: string) =>
  bytes.toString('latin1', offset, offset + text.length) === text;

export const isTar = ({ bytes }: Head) => has(bytes, 257, 'ustar');

const ISO = { magic: 32_769, blocks: 32_848, blockSize: 32_896 };
const isIso = (bytes: Buffer) => has(bytes, ISO.magic, 'CD001');

export function checkIso({ bytes, size }: Head) {
  if (!isIso(bytes)) throw new Error('This is not an ISO image');
  const whole = bytes.readUInt32LE(ISO.blocks) * bytes.readUInt16LE(ISO.blockSize);
  if (size < whole) throw truncated(`it has ${size} of ${whole} bytes`);
}

const QCOW = { version: 4, backingFile: 8, encryption: 32, features: 72, externalData: 4n };

function checkQcow2({ bytes }: Head) {
  const version = bytes.readUInt32BE(QCOW.version);
  if (bytes.readBigUInt64BE(QCOW.backingFile) !== 0n) throw pointsOutside('it has a backing file');
  if (version >= 3 && bytes.readBigUInt64BE(QCOW.features) & QCOW.externalData)
    throw pointsOutside('it has an external data file');
  if (bytes.readUInt32BE(QCOW.encryption) !== 0) throw new Error('The image is encrypted');
}

const VMDK_CAPACITY = 12;
const OTHER_EXTENTS = 'its extents are other files. Export it as an OVA, or convert it to a single file';

function checkVmdk({ bytes }: Head) {
  // With no capacity of its own, it is read as a list of other files.
  if (bytes.readBigUInt64LE(VMDK_CAPACITY) === 0n) throw pointsOutside(OTHER_EXTENTS);
  if (bytes.includes('parentFileNameHint')) throw pointsOutside('it has a parent disk');
}

/** QEMU finds any other cut, but rounds a file's size up to whole sectors. */
function checkVhdx({ size }: Head) {
  if (size % SECTOR !== 0) throw truncated('it ends inside a sector');
}

const MBR = { signature: 510, entries: [446, 462, 478, 494], type: 4, start: 8, sectors: 12 };
const GPT = { type: 0xee, lastSector: SECTOR + 32 };
const isGpt = (bytes: Buffer) => has(bytes, SECTOR, 'EFI PART');

function checkRaw({ bytes, size }: Head) {
  const ends = MBR.entries
    .filter((entry) => ![0, GPT.type].includes(bytes.readUInt8(entry + MBR.type)))
    .map((entry) => bytes.readUInt32LE(entry + MBR.start) + bytes.readUInt32LE(entry + MBR.sectors));
  const sectors = Math.max(1, ...ends, isGpt(bytes) ? Number(bytes.readBigUInt64LE(GPT.lastSector)) + 1 : 0);
  if (size < sectors * SECTOR)
    throw truncated(`it has ${size} bytes, and its partitions take ${sectors * SECTOR}`);
}

/** A BIOS boots a GPT disk only through a partition of this type, whose id happens to be text. */
export const needsUefi = ({ bytes }: Head) => isGpt(bytes) && !bytes.includes('Hah!IdontNeedEFI');

const UNPACK = 'Unpack it first';
const CONVERT = 'Convert it with `qemu-img convert -O qcow2`';
const NEAR_MISSES: [offset: number, magic: string, what: string, advice: string][] = [
  [0, '\u001F\u008B', 'compressed with gzip', UNPACK],
  [0, '\u00FD7zXZ', 'compressed with xz', UNPACK],
  [0, 'PK\u0003\u0004', 'a zip archive', UNPACK],
  [0, '7z\u00BC\u00AF', 'a 7z archive', UNPACK],
  [0, 'conectix', 'a VHD disk', CONVERT],
  [64, '\u007F\u0010\u00DA\u00BE', 'a VDI disk', CONVERT],
  [ISO.magic, 'CD001', 'an ISO image', 'Install from it instead'],
];

const MAGIC = [
  ['qcow2', 'QFI\u00FB', checkQcow2],
  ['vmdk', 'KDMV', checkVmdk],
  ['vhdx', 'vhdxfile', checkVhdx],
] as const;

/** Throws, with the reason, unless this is a disk that stands alone. */
export function formatOf(head: Head): DiskFormat {
  const { bytes, size } = head;
  if (size === 0) throw new Error('The file is empty');
  for (const [format, magic, check] of MAGIC) {
    if (!has(bytes, 0, magic)) continue;
    if (size < SECTOR) throw truncated(`it has only ${size} bytes`);
    check(head);
    return format;
  }
  const near = NEAR_MISSES.find(([offset, magic]) => has(bytes, offset, magic));
  if (near) throw new Error(`This is ${near[2]}. ${near[3]}`);
  if (bytes.readUInt16BE(MBR.signature) === 0x55_aa) {
    checkRaw(head);
    return 'raw';
  }
  if (bytes.includes('createType')) throw pointsOutside(OTHER_EXTENTS);
  throw new Error('This is not a qcow2, VMDK, VHDX or OVA file, nor a raw disk with a partition table');
}
