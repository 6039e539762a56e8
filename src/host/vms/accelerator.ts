// A host can have /dev/kvm and still hang every guest, so KVM is used only once something has booted under it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { MEGABYTE } from '../../contract/units.ts';
import { waitUntil } from '../../os/wait.ts';
import { idBlockOf, releaseIdBlock } from '../id-blocks.ts';
import type { Layout, RangePlace } from '../layout.ts';
import { clearRunning } from '../leftovers.ts';
import { isAlive } from '../linux/processes.ts';
import { noteRecord, readRecord } from '../records.ts';
import { probeOptions } from './command.ts';
import { endedWell, FIRST_DESCRIPTOR, jailUserOf, startJail } from './jail.ts';

/** It takes well under a second where KVM works. */
const PROBE_LIMIT_MS = 6000;

/**
 * A disk whose boot sector waits for the timer, works a little, and powers the machine off. The work is there for
 * a KVM that interprets each instruction: that gets through a BIOS in the end, but never through a kernel.
 */
function probeDisk() {
  const code = [
    'fb', // sti
    'f4', // hlt
    '9bdbe3', // finit
    '66b900000004', // mov ecx, 1 << 26
    '67e2fd', // loop $
    'ba0406', // mov dx, 0x604: ACPI's control register
    'b80020', // mov ax, 0x2000: sleep, in state S5
    'ef', // out dx, ax
    'ebfe', // jmp $
  ];
  // A BIOS cannot read a disk of less than one cylinder.
  const disk = Buffer.alloc(MEGABYTE);
  disk.write(code.join(''), 'hex');
  disk.writeUInt16BE(0x55_aa, 510);
  return disk;
}

/**
 * Whether the BIOS gets as far as a disk, and the disk's code to its end, in the jail that real machines get.
 * @public A test calls it in the built product, as root.
 */
export async function boots(place: RangePlace, kvm: boolean, limitMs = PROBE_LIMIT_MS) {
  try {
    mkdirSync(place.run, { recursive: true, mode: 0o700 });
    writeFileSync(join(place.run, 'probe'), probeDisk());
    await using disk = await open(join(place.run, 'probe'));
    const qemu = await startJail(place, {
      user: jailUserOf(await idBlockOf(place)),
      kvm,
      ramGb: 0,
      vcpu: 1,
      descriptors: [disk.fd],
      options: probeOptions(FIRST_DESCRIPTOR, kvm),
    });
    await waitUntil(() => !isAlive(qemu), limitMs);
    return endedWell(place);
  } finally {
    await clearRunning(place);
    await releaseIdBlock(place);
  }
}

export function createAccelerator(layout: Layout, onChange: () => void) {
  const path = join(layout.run, 'accelerator.json');
  const possible = () => process.arch === 'x64' && existsSync('/dev/kvm');
  let probing: Promise<boolean> | undefined;

  async function probe() {
    const kvm = possible() && (await boots(layout.range('kvm-probe'), true));
    noteRecord(path, { kvm });
    onChange();
    return kvm;
  }

  return {
    /** Each daemon finds out anew, so a restart is all it takes after mending KVM. It needs QEMU installed. */
    hasKvm: () =>
      (probing ??= probe().catch((error: unknown) => {
        probing = undefined;
        throw error;
      })),

    /** What is known without trying. */
    emulates() {
      if (!possible()) return true;
      const known = readRecord<{ kvm: boolean }>(path);
      return known && !known.kvm;
    },
  };
}

export type Accelerator = ReturnType<typeof createAccelerator>;
