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
    d: fc.uniqueArray(fc.record({ key: fc.constantFrom('p', 'q', 'r'), leaf }), {
      selector: ({ key }) => key,
    }),
  });
  fc.assert(
    fc.property(values, values, values, (original, mine, theirs) => {
      // Two people never make up the same key.
      const has = ({ d }: typeof mine, key: string) => d.some((item) => item.key === key);
      fc.pre(mine.d.every(({ key }) => has(original, key) || !has(theirs, key)));
      const once = merge(original, mine, theirs);
      const twice = merge(once.base, once.values, theirs);
      expect([twice.values, twice.base]).toEqual([once.values, once.base]);
      expect(twice.conflicts).toHaveLength(once.conflicts.length);
      expect(merge(theirs, once.values, theirs).conflicts).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('only the changed fields are picked, and a list goes whole', () => {
  const edited = { ...base, access: { ...base.access, manager: false }, after: ['x', 'y'] };
  expect(changedFields(base, edited)).toEqual({ access: { manager: false }, after: ['x', 'y'] });
  expect(changedFields({ limit: 4 }, { limit: null })).toEqual({ limit: null });
});

const items = (...texts: string[]) => texts.map((text) => ({ key: text[0]!, text }));

test.each([
  ['both add', ['a', 'b', 'm'], ['a', 'b', 't'], ['a', 'b', 'm', 't'], []],
  ['each edits another', ['a1', 'b'], ['a', 'b2'], ['a1', 'b2'], []],
  ['they move what I edit', ['a1', 'b'], ['b', 'a'], ['b', 'a1'], []],
  ['I move and they add', ['b', 'a'], ['t', 'a', 'b'], ['b', 'a', 't'], []],
  ['they delete one and we both edit the other', ['a', 'b1'], ['b2'], ['b1'], ['0.text']],
  ['they delete what I edit', ['a', 'b1'], ['a'], ['a', 'b1'], ['1']],
  ['I delete what they edit', ['a'], ['a', 'b2'], ['a'], ['1']],
])('a list of items with keys merges item by item: %s', (_title, mine, theirs, values, conflicts) => {
  const merged = merge(items('a', 'b'), items(...mine), items(...theirs));
  expect(merged).toMatchObject({ values: items(...values), conflicts });
  expect(merge(merged.base, merged.values, items(...theirs))).toEqual(merged);
});
