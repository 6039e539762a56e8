import fc from 'fast-check';

/** CI takes it from the commit. */
export const FUZZ_SEED = Number(process.env.TILTYARD_FUZZ_SEED ?? 1066);

/** `count` of them, drawn by the run's seed and by `salt`. */
export function some<T>(all: T[], count: number, salt = '') {
  const length = Math.min(count, all.length);
  const seed = [...Buffer.from(salt)].reduce((sum, byte) => sum + byte, FUZZ_SEED);
  return fc.sample(fc.subarray(all, { minLength: length, maxLength: length }), { seed, numRuns: 1 })[0]!;
}

/** All of them in the `fuzz` project, and some in `npm test`. */
export const slice: typeof some = (all, count, salt) =>
  process.env.TILTYARD_FUZZ === 'whole' ? all : some(all, count, salt);
