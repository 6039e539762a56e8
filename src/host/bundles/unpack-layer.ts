// Makes a layer of an archive that anybody may have written.
import { createWriteStream, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { LayerKind } from '../../contract/exchange/bundles/disks.ts';
import { MAX_DISK_GB } from '../../contract/ranges/systems/specs.ts';
import { GIGABYTE, MEGABYTE } from '../../contract/units.ts';
import { namesIn, type RangePlace } from '../layout.ts';
import { mountImage } from '../linux/mounts.ts';
import { copyTree } from '../storage/copy-tree.ts';
import { formatImage } from '../storage/disk.ts';
import { unfoldTree } from '../storage/folds.ts';
import { type LayerStore, sizeOfTree } from '../storage/layers.ts';
import { assertSpace, spaceIn, withSpace } from '../storage/space.ts';
import { FILES } from '../vms/disk.ts';
import { checkIso, formatOf, headOf } from '../vms/formats.ts';
import { inspect } from '../vms/import.ts';
import { inWorkshop, takeFile, type Tool } from '../vms/workshop.ts';
import { MEMBERS, TAR_OPTIONS } from './layer-archive.ts';
import { applyOpaqueList } from './opaque.ts';

const MAX_FIRMWARE_BYTES = 64 * MEGABYTE;
const ARCHIVE = 'archive';

/** tar only warns of an attribute that it could not set, and a layer that lost one is not the same layer. */
const STRICTLY =
  'said=$("$@" 2>&1) && [ -z "$said" ] || { echo "$said" | head -n 1 | cut -c -300 >&2; exit 1; }';
const UNPACK = [
  'tar',
  '--extract',
  '--gzip',
  `--file=${ARCHIVE}`,
  '--same-owner',
  '--same-permissions',
  '--warning=no-timestamp',
  ...TAR_OPTIONS,
];

interface Unpacking {
  kind: LayerKind;
  content: AsyncIterable<Buffer>;
  size: number;
  /** Where the finished layer goes. */
  path: string;
  /** A place of its own, as a range has, for the sandbox's ids, mounts and processes. */
  place: RangePlace;
  signal: AbortSignal;
}

type MachineKind = Exclude<LayerKind, 'files'>;

/** The first is the one that it must have. */
const MACHINE_FILES = { iso: [FILES.iso], qcow2: [FILES.disk, FILES.uefi, FILES.tpm] } as const;

async function checkMachineFiles(folder: string, kind: MachineKind) {
  const [main, ...firmware]: readonly [string, ...string[]] = MACHINE_FILES[kind];
  const belongs = (name: string) => {
    const stats = lstatSync(join(folder, name));
    return stats.isFile() && (name === main || (firmware.includes(name) && stats.size <= MAX_FIRMWARE_BYTES));
  };
  const names = namesIn(folder);
  if (!names.includes(main) || !names.every(belongs))
    throw new Error("It does not hold a virtual machine's files, and those alone");
  const head = await headOf(join(folder, main));
  if (kind === 'iso') checkIso(head);
  else if (formatOf(head) !== 'qcow2') throw new Error('It is not a qcow2 file');
}

async function unpackIn(tool: Tool, disk: string, draft: string, { kind, path, signal }: Unpacking) {
  await tool(['sh', '-c', STRICTLY, 'sh', ...UNPACK]);
  const root = join(disk, MEMBERS.root);
  const assertFolder = () => {
    if (!lstatSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new Error('It has no root folder');
  };
  assertFolder();
  if (kind === 'qcow2') {
    await checkMachineFiles(root, kind);
    await inspect(tool, join(MEMBERS.root, FILES.disk), 'qcow2');
    // The sandbox has run again, so nothing that was seen before counts.
    assertFolder();
  }

  if (kind === 'files') {
    await applyOpaqueList(root, join(disk, MEMBERS.opaque));
    await unfoldTree(root);
  }
  const copy = kind === 'files' ? path : join(draft, 'copy');
  await withSpace(draft, await sizeOfTree(root), () => copyTree(root, copy, signal));
  if (kind === 'files') return;
  await checkMachineFiles(copy, kind);
  mkdirSync(path);
  for (const name of namesIn(copy)) takeFile(join(copy, name), join(path, name));
}

export const unpackLayer = (layers: LayerStore, job: Unpacking) =>
  layers.withDraft(async (draft) => {
    const { place, signal } = job;
    assertSpace(draft, Math.max(2 * GIGABYTE, 4 * job.size));
    // A file system of its own is what stops an archive that unpacks without end.
    const [image, disk] = [join(draft, 'work.img'), join(place.run, 'disk')];
    await formatImage(image, Math.min(2 * MAX_DISK_GB, Math.floor(spaceIn(draft).spare / 2 / GIGABYTE)));
    mkdirSync(place.run, { recursive: true, mode: 0o700 });
    await mountImage(image, disk);
    await inWorkshop({ place, folder: disk, signal }, async (tool) => {
      await pipeline(job.content, createWriteStream(join(disk, ARCHIVE)), { signal });
      await unpackIn(tool, disk, draft, job);
    });
  });
