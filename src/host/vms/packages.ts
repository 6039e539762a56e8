// Many installations never run a virtual machine, so what one needs is installed when the first is asked for.
import pLimit from 'p-limit';
import type { Hardware } from '../../contract/ranges/systems/virtual-machines.ts';
import { messageOf } from '../../os/errors.ts';
import { findProgram, run } from '../../os/run.ts';
import { missingPackages } from '../packages.ts';
import { UEFI } from './command.ts';

const ALWAYS = {
  'qemu-system-x86': 'qemu-system-x86_64',
  'qemu-utils': 'qemu-img',
  genisoimage: 'genisoimage',
};

const missingFor = ({ Firmware, Tpm }: Partial<Hardware>) =>
  missingPackages({
    ...ALWAYS,
    ...(Firmware === 'uefi' && { ovmf: UEFI.code }),
    ...(Tpm && { swtpm: 'swtpm' }),
  });

const apt = (...args: string[]) =>
  run(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=300', ...args]);

const oneAtATime = pLimit(1);

/** It takes no signal: dpkg that is cut short leaves the host's packages broken. */
export async function ensureVmPackages(hardware: Partial<Hardware>, log: (line: string) => void) {
  const wanted = missingFor(hardware).join(' ');
  if (!wanted) return;
  if (!findProgram('apt-get')) throw new Error(`Virtual machines need these packages on the host: ${wanted}`);
  log(`Installing ${wanted} on the host`);
  await oneAtATime(async () => {
    const missing = missingFor(hardware);
    if (missing.length === 0) return;
    // One unreachable source fails the update, and need not matter to the install.
    await apt('update').catch(() => {});
    await apt('install', '--yes', '--no-install-recommends', ...missing).catch((error: unknown) => {
      throw new Error(`The host could not install ${wanted}: ${messageOf(error)}`);
    });
  });
}
