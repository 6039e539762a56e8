import { statfsSync } from 'node:fs';
import { GIGABYTE, MEGABYTE } from '../../contract/units.ts';

/**
 * Disks are sparse and may add up to more than there is, and the database lives beside them.
 * New work is refused once `spare` is used up, and the heaviest writers are paused once `critical` is.
 */
export function spaceIn(folder: string) {
  const { bavail, blocks, bsize } = statfsSync(folder);
  const [free, reserve] = [bavail * bsize, Math.min(4 * GIGABYTE, (blocks * bsize) / 8)];
  return { free, spare: Math.max(0, free - reserve), critical: free < reserve / 2 };
}

export function usedBytesOf(mountPoint: string) {
  const { blocks, bfree, bsize } = statfsSync(mountPoint);
  return (blocks - bfree) * bsize;
}

const inMb = (bytes: number) => `${Math.ceil(bytes / MEGABYTE)} MB`;

/** What copies that are under way may still write. */
let promised = 0;

export function assertSpace(folder: string, bytes: number) {
  const spare = Math.max(0, spaceIn(folder).spare - promised);
  if (bytes > spare)
    throw new Error(`The host's disk is too full: this needs ${inMb(bytes)}, and ${inMb(spare)} are spare`);
}

/** Holds the space for as long as `write` runs, so that copies side by side do not all count on the same. */
export async function withSpace<T>(folder: string, bytes: number, write: () => Promise<T>) {
  assertSpace(folder, bytes);
  promised += bytes;
  try {
    return await write();
  } finally {
    promised -= bytes;
  }
}
