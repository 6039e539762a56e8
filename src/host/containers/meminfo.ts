import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GIGABYTE } from '../../contract/units.ts';
import type { SystemPlace } from '../layout.ts';
import { memoryOf } from '../linux/cgroups.ts';

export const meminfoPath = (system: SystemPlace) => join(system.run, 'meminfo');

/** Stands in for /proc/meminfo, so that `free` in a system shows its own memory and not the host's. */
export function writeMeminfo(system: SystemPlace, ramGb: number, { create = false } = {}) {
  const total = ramGb * GIGABYTE;
  const { used, cache } = memoryOf(system.group);
  const free = Math.max(0, total - used);
  const fields = {
    MemTotal: total,
    MemFree: free,
    MemAvailable: Math.min(total, free + cache),
    Cached: cache,
  };
  const none = { Buffers: 0, SwapTotal: 0, SwapFree: 0, Shmem: 0, SReclaimable: 0 };
  const lines = Object.entries({ ...fields, ...none }).map(
    ([name, bytes]) => `${`${name}:`.padEnd(16)}${String(Math.floor(bytes / 1024)).padStart(12)} kB\n`,
  );
  // Every version has the same length and is written in place, so a reader never finds it empty.
  writeFileSync(meminfoPath(system), lines.join(''), { flag: create ? 'w' : 'r+' });
}
