import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedFields, merge } from './merge.ts';

const base = { name: 'Lab', access: { manager: true, ranges: { a: 'view', b: 'edit' } }, after: ['x'] };

test('edits of different fields both stand, at any depth', () => {
  const mine = {
    ...base,
    name: 'Mine',
    access: { manager: true, ranges: { a: 'view', b: 'edit', c: 'view' } },
  };
  const theirs = { ...base, access: { manager: false, ranges: { b: 'edit' } } };
  const merged = merge<object>(base, mine, theirs);
  expect(merged.values).toStrictEqual({
    name: 'Mine',
    access: { manager: false, ranges: { b: 'edit', c: 'view' } },
    after: ['x'],
  });
  expect(merged.conflicts).toEqual([]);
  expect(merged.base).toEqual(theirs);
});

test('a field that both changed is a conflict, unless they agree', () => {
  const mine = { ...base, name: 'Mine', after: ['x', 'y'] };
  expect(merge(base, mine, { ...base, name: 'Mine' }).conflicts).toEqual([]);

  const merged = merge(base, mine, { ...base, name: 'Theirs' });
  expect(merged.conflicts).toEqual(['name']);
  expect(merged.values).toEqual(mine);
  expect(merged.yielding).toEqual({ ...mine, name: 'Theirs' });
});

test('merging again changes nothing, and a conflict stays open until it is settled', () => {
  const leaf = fc.constantFrom(1, 2, 3);
  const values = fc.record({
    a: leaf,
    b: fc.dictionary(fc.constantFrom('x', 'y'), leaf),
    c: fc.array(leaf, { maxLength: 1 }),
  });
  fc.assert(
    fc.property(values, values, values, (original, mine, theirs) => {
      const once = merge(original, mine, theirs);
      expect(merge(once.base, once.values, theirs)).toEqual(once);
      expect(merge(theirs, once.values, theirs).conflicts).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('only the changed fields are picked, and a list goes whole', () => {
  const edited = { ...base, access: { ...base.access, manager: false }, after: ['x', 'y'] };
  expect(changedFields(base, edited)).toEqual({ access: { manager: false }, after: ['x', 'y'] });
  expect(changedFields({ limit: 4 }, { limit: null })).toEqual({ limit: null });
});
