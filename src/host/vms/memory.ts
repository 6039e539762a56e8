// A guest's kernel fills whatever it is given, but only by and by. What it has yet to take looks free, and is not.
import { GIGABYTE } from '../../contract/units.ts';
import { isRunning, readBoot } from '../containers/boot-record.ts';
import type { SystemPlace } from '../layout.ts';
import { memoryOf } from '../linux/cgroups.ts';
import { spareMemory } from '../tuning.ts';

/** The machines that are starting or may be running, by system id. */
const claims = new Map<string, { system: SystemPlace; ramGb: number; starting: boolean }>();

/** How much more this system has been promised than it holds. A container is promised nothing. */
export function untakenBy(system: SystemPlace) {
  const claim = claims.get(system.id);
  if (!claim) return 0;
  if (!claim.starting && !isRunning(system)) {
    claims.delete(system.id);
    return 0;
  }
  const { used, cache } = memoryOf(system.group);
  return Math.max(0, claim.ramGb * GIGABYTE - (used - cache));
}

export function unclaimedMemory() {
  const untaken = [...claims.values()].reduce((sum, { system }) => sum + untakenBy(system), 0);
  return Math.max(0, spareMemory() - untaken);
}

/** For a machine that an earlier daemon started. */
export function adoptClaim(system: SystemPlace) {
  const boot = readBoot(system);
  if (boot?.machine) claims.set(system.id, { system, ramGb: boot.spec.ramGb, starting: false });
}

/** Claims a machine's memory, or throws. The claim outlasts `start` for as long as the machine runs. */
export async function withMemory(system: SystemPlace, ramGb: number, start: () => Promise<void>) {
  const spareGb = unclaimedMemory() / GIGABYTE;
  if (spareGb < ramGb)
    throw new Error(
      `This virtual machine needs ${ramGb} GB of memory, and the host has ${spareGb.toFixed(1)} to spare`,
    );
  const claim = { system, ramGb, starting: true };
  claims.set(system.id, claim);
  try {
    await start();
  } finally {
    claim.starting = false;
  }
}
