// Systems' disks are sparse, and may add up to more than the host has. Before they fill it, whoever is filling it is paused.
import { existsSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MEGABYTE } from '../../contract/units.ts';
import { readBoot } from '../containers/boot-record.ts';
import type { Layout, SystemPlace } from '../layout.ts';
import { freeze, isFrozen, thaw } from '../linux/cgroups.ts';
import { isAlive } from '../linux/processes.ts';
import type { WithLocks } from '../locks.ts';
import { diskBytesOf } from '../usage.ts';
import { spaceIn } from './space.ts';

const INTERVAL_MS = { roomy: 1000, short: 200 };

/** What the systems that are writing may take together. It shrinks with what is free, and so never uses that up. */
const allowanceOf = (free: number) => Math.max(free / 16, MEGABYTE);

const markOf = (system: SystemPlace) => join(system.run, 'out-of-space');

/** Whatever else thaws a system, such as its shutdown, ends its pause. */
export const isPausedForSpace = (system: SystemPlace) => existsSync(markOf(system)) && isFrozen(system.group);

interface Growth {
  /** The least that its disk has been since space ran short, or since its boot or its last pause. */
  least: number;
  last: number;
}

/** The heaviest of those that are writing, until the rest are within the allowance. */
export function heaviestWriters<Writer extends { grown: number }>(writers: Writer[], free: number) {
  let taken = writers.reduce((sum, { grown }) => sum + grown, 0);
  return writers
    .toSorted((a, b) => b.grown - a.grown)
    .filter(({ grown }) => {
      const over = taken > allowanceOf(free);
      taken -= grown;
      return over;
    });
}

interface Listeners {
  rangeChanged?: (rangeId: string) => void;
  /** After each look. */
  looked: (seen: { full: boolean; running: number }) => void;
  failed: (error: unknown) => void;
}

export function startDiskGuard(
  layout: Layout,
  withLocks: WithLocks,
  { rangeChanged, looked, failed }: Listeners,
) {
  let growths = new Map<string, Growth>();
  const changing = new Set<string>();
  let full = false;

  function change(system: SystemPlace, action: () => Promise<void>) {
    changing.add(system.id);
    action()
      .catch(failed)
      .finally(() => {
        changing.delete(system.id);
        rangeChanged?.(system.rangeId);
      });
  }

  async function pause(system: SystemPlace) {
    writeFileSync(markOf(system), '');
    await freeze(system.group);
  }

  /** In its turn, so as not to thaw a system that is being saved. */
  const resume = (system: SystemPlace) =>
    withLocks([`${system.rangeId}/${system.id}`], () => {
      thaw(system.group);
      return rm(markOf(system), { force: true });
    });

  function look() {
    const { free, spare, critical } = spaceIn(layout.state);
    const running = layout
      .runningRangeIds()
      .map(layout.range)
      .flatMap((range) => range.systemIds().map(range.system))
      .map((system) => ({ system, process: readBoot(system)?.process }))
      .filter(({ process }) => isAlive(process));

    const before = growths;
    growths = new Map();
    const writers = [];
    for (const { system, process } of running.filter((each) => !changing.has(each.system.id))) {
      if (existsSync(markOf(system))) {
        if (!isFrozen(system.group)) change(system, () => rm(markOf(system), { force: true }));
        else if (spare > 0) change(system, () => resume(system));
      } else if (spare === 0) {
        const [boot, size] = [`${system.id}/${process?.pid}`, diskBytesOf(system)];
        const { least, last } = before.get(boot) ?? { least: size, last: size };
        growths.set(boot, { least: Math.min(least, size), last: size });
        if (size > last) writers.push({ system, grown: size - least });
      }
    }
    if (critical)
      for (const { system } of heaviestWriters(writers, free)) change(system, () => pause(system));

    full = critical || (full && spare === 0);
    looked({ full, running: running.length });
    return spare > 0 ? INTERVAL_MS.roomy : INTERVAL_MS.short;
  }

  function keepLooking() {
    let interval = INTERVAL_MS.short;
    try {
      interval = look();
    } catch (error) {
      failed(error);
    }
    setTimeout(keepLooking, interval);
  }
  keepLooking();
}
