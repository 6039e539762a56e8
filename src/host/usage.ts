import { statSync } from 'node:fs';
import { readBoot } from './containers/boot-record.ts';
import type { RangePlace, SystemPlace } from './layout.ts';
import { memoryOf } from './linux/cgroups.ts';
import { isAlive } from './linux/processes.ts';
import { imageOf, mountPointOf, requireSystem } from './storage/disk.ts';
import { usedBytesOf } from './storage/space.ts';
import { untakenBy } from './vms/memory.ts';

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** The sparse file also holds the file system's own tables, but lacks what is not written back yet. */
export function diskBytesOf(system: SystemPlace) {
  const { spec } = requireSystem(system);
  const { blocks } = statSync(imageOf(system, spec));
  return Math.max(blocks * 512, spec.kind === 'vm' ? 0 : usedBytesOf(mountPointOf(system)));
}

/** The bytes that a range's router and running systems take or are promised. File cache would be given up, and does not count. */
export function usageOf(range: RangePlace) {
  const running = range
    .systemIds()
    .map(range.system)
    .filter((system) => isAlive(readBoot(system)?.process));
  const cache = sum(running.map(({ group }) => memoryOf(group).cache));
  return {
    memory: Math.max(0, memoryOf(range.group).used - cache) + sum(running.map(untakenBy)),
    disk: sum(running.map(diskBytesOf)),
  };
}
