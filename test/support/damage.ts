// Seeded damage, for the readers of users' files.
import fc from 'fast-check';
import { expect } from 'vitest';
import { ApiError } from '../../src/contract/errors.ts';
import { FUZZ_SEED } from './fuzz/slice.ts';

// prettier-ignore
const piece = fc.constantFrom('', '"', ',', '\n', '\0', '[', '{', '}', ':', '-1', '1e99', 'null', '<', '&', '*a', '\uD800', '__proto__');

/** The text with up to three short stretches replaced. */
export const damaged = (text: string) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(6), piece), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((sofar, [at, cut, put]) => sofar.slice(0, at) + put + sofar.slice(at + cut), text),
    );

const fieldsOf = (value: any): [holder: any, key: string][] =>
  Object.keys(typeof value === 'object' && value ? value : {}).flatMap((key) => [
    [value, key] as [any, string],
    ...fieldsOf(value[key]),
  ]);

/** The data with one or two fields, at any depth, given another value. `plausible` ones get past a check of type. */
export function spoiltData(sound: unknown, plausible: unknown[] = []) {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('', '__proto__', '../x', -1, 1e99, ...plausible),
  );
  return fc.array(fc.tuple(fc.nat(), odd), { minLength: 1, maxLength: 2 }).map((edits) => {
    const data = structuredClone(sound);
    const fields = fieldsOf(data);
    for (const [index, value] of edits) {
      const [holder, key] = fields[index % fields.length]!;
      holder[key] = value;
    }
    return data;
  });
}

/** Anything thrown but a refusal fails. Both outcomes must occur, or the damage is too light or too heavy to tell. */
export async function expectReadOrRefused<T>(inputs: fc.Arbitrary<T>, read: (given: T) => unknown) {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(inputs, async (given) => {
      try {
        await read(given);
        seen.add('read');
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        seen.add('refused');
      }
    }),
    { seed: FUZZ_SEED, numRuns: Number(process.env.TILTYARD_FUZZ_RUNS ?? 150) },
  );
  expect(seen).toEqual(new Set(['read', 'refused']));
}
