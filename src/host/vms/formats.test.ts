// What is decided from a file's first bytes. Whole files go through a real daemon in `test/vm`.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { run } from '../../os/run.ts';
import { packTar } from '../../os/tar.ts';
import { checkIso, formatOf, HEAD_BYTES, needsUefi } from './formats.ts';
import { inspectOva } from './ova.ts';

/** A file of `size` bytes, with Latin-1 text at some offsets. */
function file(size: number, parts: Record<number, string>) {
  const bytes = Buffer.alloc(HEAD_BYTES);
  for (const [offset, text] of Object.entries(parts)) bytes.write(text, Number(offset), 'latin1');
  return { bytes, size };
}

const MB = 2 ** 20;
const QCOW2 = { 0: 'QFI\u00FB\0\0\0\u0003' };
const VMDK = { 0: 'KDMV', 13: '\u0008' };
/** One partition, from the first megabyte to the second. */
const MBR = { 450: '\u0083', 455: '\u0008', 459: '\u0008', 510: 'U\u00AA' };
/** Its last sector is 4095. */
const GPT = { 450: '\u00EE', 458: '\u00FF\u00FF\u00FF\u00FF', 510: 'U\u00AAEFI PART', 544: '\u00FF\u000F' };
const ISO = { 32_769: 'CD001', 32_849: '\u0004', 32_897: '\u0008' };

test('a disk is known by its content', () => {
  const formats = [QCOW2, VMDK, { 0: 'vhdxfile' }, MBR, GPT].map((parts) => formatOf(file(2 * MB, parts)));
  expect(formats).toEqual(['qcow2', 'vmdk', 'vhdx', 'raw', 'raw']);
});

test.for([
  ['it has a backing file', file(MB, { ...QCOW2, 14: '\u0002' })],
  ['it has an external data file', file(MB, { ...QCOW2, 79: '\u0004' })],
  ['is encrypted', file(MB, { ...QCOW2, 35: '\u0002' })],
  ['it has a parent disk', file(MB, { ...VMDK, 600: 'parentFileNameHint="a.vmdk"' })],
  ['its extents are other files', file(MB, { 0: 'KDMV' })],
  ['its extents are other files', file(300, { 0: '\u00EF\u00BB\u00BF# Disk\r\ncreateType="vmfs"' })],
  ['its partitions take 2097152', file(2 * MB - 1, MBR)],
  ['its partitions take 2097152', file(2 * MB - 1, GPT)],
  ['it has only 100 bytes', file(100, QCOW2)],
  ['an ISO image. Install from it', file(2 * MB, { ...MBR, ...ISO })],
  ['a 7z archive. Unpack it', file(MB, { 0: '7z\u00BC\u00AF' })],
  ['nor a raw disk', file(MB, {})],
] as const)('a disk is refused with "%s"', ([reason, head]) => {
  expect(() => formatOf(head)).toThrow(reason);
});

test('an ISO must be whole', () => {
  expect(() => checkIso(file(2 * MB, ISO))).not.toThrow();
  expect(() => checkIso(file(MB, ISO))).toThrow('it has 1048576 of 2097152 bytes');
});

test('only a GPT disk with no partition for a BIOS needs UEFI', () => {
  const disks = [MBR, GPT, { ...GPT, 1152: 'Hah!IdontNeedEFI' }];
  expect(disks.map((parts) => needsUefi(file(2 * MB, parts)))).toEqual([false, true, false]);
});

test('an OVA unpacks to no more than the size that was checked', async () => {
  const cwd = await scratchFolder('ova');
  onTestFinished(() => rm(cwd, { recursive: true }));
  async function unpacked(members: Record<string, string>) {
    const all = Object.entries({ 'a.ovf': '<File href="disk"/>', ...members });
    await writeFile(
      join(cwd, 'ova'),
      await packTar(all.map(([path, text]) => ({ path, content: Buffer.from(text) }))),
    );
    const ova = await inspectOva((command) => run(command, { cwd }), 'ova');
    await ova.extractTo('out').catch(() => {});
    return readFile(join(cwd, 'out'), 'utf8');
  }
  const large = 'x'.repeat(100_000);
  expect(await unpacked({ 'disk/large': large, disk: 'small' })).toBe('small');
  expect(await unpacked({ ' disk': 'small', disk: large })).toHaveLength(5);
});

test('a VHDX that lacks its last byte is refused', () => {
  expect(() => formatOf(file(2 * MB - 1, { 0: 'vhdxfile' }))).toThrow('truncated or damaged');
});
