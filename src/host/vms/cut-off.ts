// `qemu-img` reads zeros past the end of a file, and its check lets a last cluster be partly there.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { MEGABYTE } from '../../contract/units.ts';
import { type DiskFormat, truncated } from './formats.ts';
import type { Tool } from './workshop.ts';

const HEADER = {
  version: 4,
  clusterBits: 20,
  size: 24,
  l1Entries: 36,
  l1Offset: 40,
  features: 72,
  bytes: 80,
};
const EXTENDED_L2 = 16n;
const [COMPRESSED, READS_AS_ZEROS, OFFSET] = [1n << 62n, 1n, 0xff_ffff_ffff_fe00n];
const [SECTOR, SUBCLUSTERS] = [512, 32];
const MAX_TABLE_BYTES = 32 * MEGABYTE;

/** Where the data of one entry of an L2 table ends in the file. `wanted` is how much of its cluster is in the disk. */
function endOfCluster(entry: bigint, subclusters: number | undefined, clusterBits: number, wanted: number) {
  if (entry & COMPRESSED) {
    const offsetBits = 70 - clusterBits;
    const firstSector = BigInt.asUintN(offsetBits, entry) / BigInt(SECTOR);
    return Number(firstSector + (BigInt.asUintN(62, entry) >> BigInt(offsetBits)) + 1n) * SECTOR;
  }
  const offset = Number(entry & OFFSET);
  if (offset === 0 || entry & READS_AS_ZEROS || subclusters === 0) return 0;
  const share = subclusters === undefined ? 1 : (SUBCLUSTERS - Math.clz32(subclusters)) / SUBCLUSTERS;
  return offset + Math.min(wanted, share * 2 ** clusterBits);
}

/** The size that a qcow2 file must have to hold its tables and all that they name. The file is hostile. */
async function qcow2Extent(path: string) {
  await using file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  let extent = 0;
  async function read(offset: number, length: number) {
    if (length > MAX_TABLE_BYTES) throw truncated('its tables are too large');
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    if (bytesRead < length) throw truncated('it ends inside one of its tables');
    extent = Math.max(extent, offset + length);
    return buffer;
  }

  const header = await read(0, HEADER.bytes);
  const clusterBits = header.readUInt32BE(HEADER.clusterBits);
  const [cluster, diskBytes] = [2 ** clusterBits, Number(header.readBigUInt64BE(HEADER.size))];
  const extended =
    header.readUInt32BE(HEADER.version) >= 3 && header.readBigUInt64BE(HEADER.features) & EXTENDED_L2;
  const entryBytes = extended ? 16 : 8;
  const l1 = await read(
    Number(header.readBigUInt64BE(HEADER.l1Offset)),
    8 * header.readUInt32BE(HEADER.l1Entries),
  );

  let position = 0;
  for (let index = 0; index < l1.length && position < diskBytes; index += 8) {
    const offset = Number(l1.readBigUInt64BE(index) & OFFSET);
    const l2 = offset === 0 ? Buffer.alloc(0) : await read(offset, cluster);
    for (let at = 0; at < l2.length; at += entryBytes) {
      const wanted = diskBytes - position - (at / entryBytes) * cluster;
      if (wanted <= 0) break;
      const subclusters = extended ? l2.readUInt32BE(at + 12) : undefined;
      extent = Math.max(extent, endOfCluster(l2.readBigUInt64BE(at), subclusters, clusterBits, wanted));
    }
    position += (cluster / entryBytes) * cluster;
  }
  return extent;
}

/** The same for a VMDK. A compressed grain has no offset in the map, but a checksum that conversion tests. */
async function vmdkExtent(tool: Tool, file: string) {
  let extent = 0;
  await tool(['qemu-img', 'map', '--output=json', '-f', 'vmdk', file], (line) => {
    const [, length, offset] = /"length": (\d+),.*"data": true,.*"offset": (\d+)/.exec(line) ?? [];
    if (offset) extent = Math.max(extent, Number(offset) + Number(length));
  });
  return extent;
}

interface DiskFile {
  /** As the tool sees it, and as the host does. */
  name: string;
  path: string;
  format: DiskFormat;
  size: number;
}

/** A raw disk has been measured against its partitions, and QEMU itself measures a VHDX. */
export async function assertNotCutOff(tool: Tool, { name, path, format, size }: DiskFile) {
  if (format !== 'qcow2' && format !== 'vmdk') return;
  const extent = await (format === 'qcow2' ? qcow2Extent(path) : vmdkExtent(tool, name));
  if (size < extent) throw truncated(`it has ${size} of ${extent} bytes`);
}
