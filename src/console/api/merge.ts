import { deepEqual } from '@tanstack/react-router';

type Fields = Record<string, unknown>;
type Keyed = { key: string }[];

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isKeyed = (value: unknown): value is Keyed =>
  Array.isArray(value) && value.every((item) => isFields(item) && typeof item.key === 'string');

export interface Merged<Values> {
  /** Each side's changes. Where both changed a field, mine. */
  values: Values;
  /** The same, but theirs where both changed a field. */
  yielding: Values;
  /** What to compare with from now on: theirs, apart from the conflicts, which stay open. */
  base: Values;
  /** The paths of the fields that both changed, each to something else. */
  conflicts: string[];
}

type Side = 'values' | 'yielding' | 'base';

function mergeFields(path: string[], base: Fields, mine: Fields, theirs: Fields): Merged<Fields> {
  const fields = Object.keys({ ...base, ...mine, ...theirs }).map(
    (name) => [name, mergeAt([...path, name], base[name], mine[name], theirs[name])] as const,
  );
  const gather = (side: Side) =>
    Object.fromEntries(
      fields
        .map(([name, merged]) => [name, merged[side]] as const)
        .filter(([name, value]) => value !== undefined || (name in mine && name in theirs)),
    );
  const conflicts = fields.flatMap(([, merged]) => merged.conflicts);
  return { values: gather('values'), yielding: gather('yielding'), base: gather('base'), conflicts };
}

const byKey = (items: Keyed) => new Map(items.map((item) => [item.key, item]));

/** Whether `edited` has its items in another order than `base`, or a new one among the old. */
function isRearranged(base: Map<string, unknown>, edited: Map<string, unknown>) {
  const kept = [...base.keys()].filter((key) => edited.has(key));
  return !deepEqual(kept, [...edited.keys()].slice(0, kept.length));
}

/** The order is mine, unless only they have rearranged the list. The other side's new items go last. */
function mergeItems(path: string[], ...lists: [base: Keyed, mine: Keyed, theirs: Keyed]): Merged<unknown[]> {
  const [base, mine, theirs] = [byKey(lists[0]), byKey(lists[1]), byKey(lists[2])];
  const theirOrder = new Set([...theirs.keys(), ...mine.keys()]);
  const onlyTheirs = isRearranged(base, theirs) && !isRearranged(base, mine);
  const order = onlyTheirs ? theirOrder : new Set([...mine.keys(), ...theirs.keys()]);

  const items = new Map<string, Merged<unknown>>();
  let place = 0;
  for (const key of order) {
    const merged = mergeAt([...path, String(place)], base.get(key), mine.get(key), theirs.get(key));
    items.set(key, merged);
    if (merged.values) place += 1;
  }
  const gather = (side: Side, keys: Set<string>) => [...keys].flatMap((key) => items.get(key)?.[side] ?? []);
  return {
    values: gather('values', order),
    yielding: gather('yielding', order),
    base: gather('base', theirOrder),
    conflicts: [...items.values()].flatMap(({ conflicts }) => conflicts),
  };
}

function mergeAt(path: string[], base: unknown, mine: unknown, theirs: unknown): Merged<unknown> {
  const settled = (values: unknown) => ({ values, yielding: values, base: theirs, conflicts: [] });
  if (deepEqual(theirs, base) || deepEqual(theirs, mine)) return settled(mine);
  if (deepEqual(mine, base)) return settled(theirs);
  if (isFields(base) && isFields(mine) && isFields(theirs)) return mergeFields(path, base, mine, theirs);
  if (isKeyed(base) && isKeyed(mine) && isKeyed(theirs)) return mergeItems(path, base, mine, theirs);
  return { values: mine, yielding: theirs, base, conflicts: [path.join('.')] };
}

/** Merges two edits of `base`, field by field. A list counts as one field, unless its items have a text `key`. */
export const merge = <Values>(base: Values, mine: Values, theirs: Values) =>
  mergeAt([], base, mine, theirs) as Merged<Values>;

/** The fields of `edited` that differ from `stored`, at any depth. */
export const changedFields = (stored: Fields, edited: Fields): Fields =>
  Object.fromEntries(
    Object.entries(edited).flatMap(([name, value]) => {
      const before = stored[name];
      if (deepEqual(before, value)) return [];
      return [[name, isFields(before) && isFields(value) ? changedFields(before, value) : value]];
    }),
  );
