// Turns a virtual machine's disk, as people pass them around, or an ISO, into a saved disk.
import { mkdirSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { MAX_DISK_GB } from '../../contract/ranges/systems/specs.ts';
import { COMMON_HARDWARE, type Hardware } from '../../contract/ranges/systems/virtual-machines.ts';
import { GIGABYTE } from '../../contract/units.ts';
import { messageOf } from '../../os/errors.ts';
import { firstBytes } from '../body.ts';
import type { RangePlace } from '../layout.ts';
import { type LayerStore, newLayerId, sizeOfTree } from '../storage/layers.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';
import { withSpace } from '../storage/space.ts';
import { assertNotCutOff } from './cut-off.ts';
import { FILES } from './disk.ts';
import {
  checkIso,
  type DiskFormat,
  formatOf,
  HEAD_BYTES,
  headOf,
  isTar,
  needsUefi,
  pointsOutside,
  truncated,
} from './formats.ts';
import { inspectOva } from './ova.ts';
import { ensureVmPackages } from './packages.ts';
import { inWorkshop, takeFile, type Tool } from './workshop.ts';

const [SOURCE, UNPACKED, CONVERTED, START] = ['source', 'unpacked', 'converted', 'start'];

interface Import {
  diskId: string;
  body: Readable;
  size: number;
  iso: boolean;
  hardware: Partial<Hardware>;
  /** A place of its own, as a range has, for the sandbox's ids, mounts and processes. */
  place: RangePlace;
  signal: AbortSignal;
  log: (line: string) => void;
}

/** Logs each tenth of the way once. */
function progress(log: Import['log'], doing: string) {
  let logged = -1;
  return (percent: number) => {
    const tenth = Math.floor(percent / 10);
    if (tenth <= logged) return;
    logged = tenth;
    log(`${doing}: ${10 * tenth}%`);
  };
}

/** Leaves holes for zeros, which is what most of a raw disk is. */
async function receive({ body, size, log }: Import, path: string) {
  const report = progress(log, 'Copying to the host');
  await using file = await open(path, 'wx', 0o600);
  await file.truncate(size);
  let position = 0;
  for await (const chunk of firstBytes(body, size)) {
    const zeros = chunk[0] === 0 && chunk.subarray(1).equals(chunk.subarray(0, -1));
    if (!zeros && (await file.write(chunk, 0, chunk.length, position)).bytesWritten < chunk.length)
      throw new Error("The host's disk is full");
    position += chunk.length;
    report((100 * position) / size);
  }
}

const facts = z.object({
  'virtual-size': z.number(),
  'backing-filename': z.string().optional(),
  'format-specific': z
    .object({ data: z.object({ extents: z.array(z.object({ filename: z.string() })).optional() }) })
    .optional(),
});

function damaged(error: unknown): never {
  const [reason = ''] = messageOf(error).split('\n');
  throw truncated(reason.replace(/^qemu-img: (?:Could not open '\w+': )?/, ''));
}

/** Leaked clusters (3) only waste room, and a raw disk has nothing to check (63). */
const CHECK = 'qemu-img check -f "$0" "$1" >/dev/null; case $? in 0 | 3 | 63) ;; *) exit 1 ;; esac';

/** The size that its guest sees, and the most that converting it will write. */
export async function inspect(tool: Tool, file: string, format: DiskFormat) {
  const ask = async (verb: string, ...more: string[]): Promise<unknown> =>
    JSON.parse(await tool(['qemu-img', verb, '--output=json', '-f', format, ...more, file]).catch(damaged));
  const info = facts.parse(await ask('info'));
  if (info['backing-filename'] !== undefined) throw pointsOutside('it has a backing file');
  if (info['format-specific']?.data.extents?.some(({ filename }) => filename !== file))
    throw pointsOutside('its extents are other files');
  const leastGb = Math.max(1, Math.ceil(info['virtual-size'] / GIGABYTE));
  if (leastGb > MAX_DISK_GB)
    throw new Error(`The image is a disk of ${leastGb} GB, and a system's can be ${MAX_DISK_GB} GB at most`);

  await tool(['sh', '-c', CHECK, format, file]).catch(() => {
    throw truncated('its tables name data that is not there');
  });
  const { required } = z.object({ required: z.number() }).parse(await ask('measure', '-O', 'qcow2'));
  return { leastGb, required };
}

async function convert(tool: Tool, folder: string, log: Import['log']) {
  const ova = isTar(await headOf(join(folder, SOURCE))) ? await inspectOva(tool, SOURCE) : undefined;
  if (ova) {
    log('Unpacking the OVA');
    await withSpace(folder, ova.diskBytes, () => ova.extractTo(UNPACKED));
    await rm(join(folder, SOURCE));
  }
  const file = ova ? UNPACKED : SOURCE;
  const path = join(folder, file);
  const head = await headOf(path);
  const format = formatOf(head);
  log(`Checking the ${format} disk`);
  const { leastGb, required } = await inspect(tool, file, format);
  await assertNotCutOff(tool, { name: file, path, format, size: head.size });

  const report = progress(log, 'Converting');
  const command = ['qemu-img', 'convert', '-p', '-f', format, '-O', 'qcow2', file, CONVERTED];
  await withSpace(folder, required, () =>
    tool(command, (line) => {
      const percent = /\((\d+)\.\d+\/100%\)/.exec(line)?.[1];
      if (percent) report(Number(percent));
    }).catch(damaged),
  );

  await tool([
    'qemu-img',
    'dd',
    '-f',
    'qcow2',
    `if=${CONVERTED}`,
    `of=${START}`,
    `bs=${HEAD_BYTES}`,
    'count=1',
  ]);
  const firmware = needsUefi(await headOf(join(folder, START))) ? 'uefi' : 'bios';
  return { leastGb, found: { Firmware: firmware, ...ova?.hardware } satisfies Partial<Hardware> };
}

/** Puts the layer's one file into `layer`. */
async function fill(job: Import, folder: string, layer: string) {
  const { place, signal, log } = job;
  await withSpace(folder, job.size, () => receive(job, join(folder, SOURCE)));
  if (job.iso) {
    checkIso(await headOf(join(folder, SOURCE)));
    takeFile(join(folder, SOURCE), join(layer, FILES.iso));
    return { leastGb: 1, found: {} };
  }
  await ensureVmPackages({}, log);
  const converted = await inWorkshop({ place, folder, signal }, (tool) => convert(tool, folder, log));
  takeFile(join(folder, CONVERTED), join(layer, FILES.disk));
  return converted;
}

export const importMachine = (layers: LayerStore, savedDisks: SavedDisks, job: Import) =>
  layers.withDraft(async (draft) => {
    const [folder, tree] = [join(draft, 'work'), { id: newLayerId(), path: join(draft, 'layer') }];
    for (const path of [folder, tree.path]) mkdirSync(path);
    const { leastGb, found } = await fill(job, folder, tree.path);

    const hardware = { ...COMMON_HARDWARE, ...found, ...job.hardware };
    const bytes = await sizeOfTree(tree.path);
    const boot = { init: 'firmware', hardware, iso: job.iso ? tree.id : undefined } as const;
    const disk = { layers: [{ id: tree.id, bytes, shared: true }], boot, bytes };
    await savedDisks.store([{ diskId: job.diskId, trees: [tree], disk }]);
    return { bytes, machine: { leastGb, hardware } };
  });
