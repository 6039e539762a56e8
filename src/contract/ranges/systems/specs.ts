import type { Problem } from '../../fields.ts';
import type { SystemType } from './entities.ts';

/** Disks are sparse, so a roomy default costs nothing. */
export const DEFAULT_DISK_GB = 8;

export const MAX_DISK_GB = 300;

/** `leastGb` is the image's size for a new system, and the present size for a resize. */
export function diskSizeProblem(sizeGb: number, leastGb: number): Problem {
  if (!Number.isInteger(sizeGb)) return 'Disk size is invalid';
  if (sizeGb > MAX_DISK_GB) return `Disk must be less than ${MAX_DISK_GB} GB`;
  return sizeGb < leastGb ? `Disk size must be at least ${leastGb} GB` : undefined;
}

const DISK_PRICE_PER_GB_MONTH = 0.1;
const HOURS_PER_MONTH = 730;

export const roundCost = (cost: number) => Math.round(cost * 1000) / 1000;

/** Nothing when the type has no price, which hides cost everywhere. */
export const hourlyCost = (typePrice: number | undefined, diskGb: number) =>
  typePrice === undefined
    ? undefined
    : roundCost(typePrice + (diskGb * DISK_PRICE_PER_GB_MONTH) / HOURS_PER_MONTH);

export const isWindows = (os: string) => os.startsWith('Windows');

/** A Windows licence is paid for by the hour, with the type. */
export const priceFor = (type: SystemType | undefined, os: string) =>
  (isWindows(os) ? type?.WindowsPrice : undefined) ?? type?.Price;
