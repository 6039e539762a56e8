import { deepEqual } from '@tanstack/react-router';

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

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

function mergeAt(path: string[], base: unknown, mine: unknown, theirs: unknown): Merged<unknown> {
  const settled = (values: unknown) => ({ values, yielding: values, base: theirs, conflicts: [] });
  if (deepEqual(theirs, base) || deepEqual(theirs, mine)) return settled(mine);
  if (deepEqual(mine, base)) return settled(theirs);
  if (!isFields(base) || !isFields(mine) || !isFields(theirs))
    return { values: mine, yielding: theirs, base, conflicts: [path.join('.')] };

  const fields = Object.keys({ ...base, ...mine, ...theirs }).map(
    (name) => [name, mergeAt([...path, name], base[name], mine[name], theirs[name])] as const,
  );
  const gather = (side: 'values' | 'yielding' | 'base') =>
    Object.fromEntries(
      fields
        .map(([name, merged]) => [name, merged[side]] as const)
        .filter(([name, value]) => value !== undefined || (name in mine && name in theirs)),
    );
  return {
    values: gather('values'),
    yielding: gather('yielding'),
    base: gather('base'),
    conflicts: fields.flatMap(([, { conflicts }]) => conflicts),
  };
}

/** Merges two edits of `base`, field by field. A list counts as one field. */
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
