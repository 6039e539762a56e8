// Finds the table in what people save or paste: its delimiter, its headings, and the line of each row.
import { unescapedCell } from '../../csv.ts';

export interface Row {
  line: number;
  cells: string[];
  /** Why its cells cannot be trusted. */
  fault?: string;
}

/** One way to read a source as rows: a text by one delimiter, or one sheet of a workbook. */
export type Reading = () => Iterable<Row>;

/** Matched against a heading in lower case, with single spaces between its words. */
export type Headings<Column extends string> = Record<Column, RegExp>;

const DELIMITERS = [',', ';', '\t', '|'];
const CODE_FENCE = /^```\w*$/;
const MAX_TITLE_ROWS = 20;
const MAX_HEADING_LENGTH = 100;

function closingQuote(text: string, from: number) {
  let at = text.indexOf('"', from);
  while (at !== -1 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/**
 * The rows that hold anything, from text with plain line ends. Papa Parse will not do here: it gives no lines, misses
 * a quote that follows a space, and searches the rest of the text after each quoted cell.
 */
export function* rowsOf(text: string, delimiter: string): Generator<Row> {
  const opening = / *"/y;
  const bare = new RegExp(`[^${delimiter}\\n]*`, 'y');
  let [at, line] = [0, 1];

  function takeBare() {
    bare.lastIndex = at;
    const [taken = ''] = bare.exec(text) ?? [];
    at += taken.length;
    return taken;
  }

  function takeCell(row: Row) {
    opening.lastIndex = at;
    if (!opening.test(text)) return takeBare();
    const close = closingQuote(text, opening.lastIndex);
    const inner = text.slice(opening.lastIndex, close === -1 ? undefined : close);
    const breaks = inner.split('\n').length - 1;
    at = close === -1 ? text.length : close + 1;
    const after = takeBare();
    if (close === -1 || (breaks > 0 && after.trim())) row.fault ??= 'A quote is opened and not closed';
    line += breaks;
    return after.trim() ? `"${inner}"${after}` : inner.replaceAll('""', '"');
  }

  for (; at < text.length; line += 1) {
    const row: Row = { line, cells: [] };
    do row.cells.push(takeCell(row).trim());
    while (text[at++] === delimiter);
    if (row.fault || row.cells.some(Boolean)) yield row;
  }
}

export const readingsOf = (text: string): Reading[] =>
  DELIMITERS.map((delimiter) => () => rowsOf(text, delimiter));

const wordsOf = (heading: string) =>
  heading
    .slice(0, MAX_HEADING_LENGTH)
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replaceAll(/[\s_*:\p{Cf}-]+/gu, ' ')
    .trim();

/** Of the first rows of every reading, the one with the most known headings. */
function findHeader<Column extends string>(readings: Reading[], headings: Headings<Column>, keys: Column[]) {
  const columns = Object.keys(headings) as Column[];
  let best: { reading: Reading; row: Row; named: (Column | undefined)[]; score: number } | undefined;
  for (const reading of readings) {
    let left = MAX_TITLE_ROWS;
    for (const row of reading()) {
      const named = row.cells.map(wordsOf).map((words) => columns.find((each) => headings[each].test(words)));
      // A lone heading is matched under any delimiter, but stands beside others only under the right one.
      const score = new Set(named.filter(Boolean)).size + (row.cells.length > 1 ? 0.5 : 0);
      const isHeader =
        keys.some((key) => named.includes(key)) && !row.cells.some((cell) => cell.includes('@'));
      if (isHeader && score > (best?.score ?? 0)) best = { reading, row, named, score };
      if (--left < 0) break;
    }
  }
  return best;
}

/** Nothing when no row has the heading of one of the `keys`. */
export function findTable<Column extends string>(
  readings: Reading[],
  headings: Headings<Column>,
  keys: NoInfer<Column>[],
) {
  const found = findHeader(readings, headings, keys);
  if (!found) return undefined;
  const { reading, row: header, named } = found;
  const places = new Map<Column, number>();
  for (const [index, column] of named.entries()) if (column && !places.has(column)) places.set(column, index);
  const headingOf = (column: Column) => header.cells[places.get(column) ?? -1] ?? column;

  const all = [...reading()].filter(({ cells }) => cells.length > 1 || !CODE_FENCE.test(cells.join()));
  const repeatsHeader = ({ cells }: Row) => header.cells.every((heading, index) => cells[index] === heading);
  const below = all.filter((row) => row.line > header.line && !repeatsHeader(row));
  const filled = new Set<number>();
  for (const { cells } of below) for (const [index, cell] of cells.entries()) if (cell) filled.add(index);
  const twice = named.findIndex((column, index) => column && places.get(column) !== index);
  const doubled = named[twice];

  return {
    reading,
    line: header.line,
    titles: all.filter(({ line }) => line < header.line),
    has: (column: Column) => places.has(column),
    headingOf,
    fault:
      doubled && `The columns "${headingOf(doubled)}" and "${header.cells[twice]}" mean the same. Remove one`,
    /** The headings of the columns that hold something, and that nobody asked for. */
    unknown: header.cells.flatMap((heading, index) =>
      filled.has(index) && !named[index] ? heading || `column ${index + 1}` : [],
    ),
    rows: below.map((row) => ({
      ...row,
      fault:
        row.fault ??
        (row.cells.slice(header.cells.length).some(Boolean)
          ? 'It has more cells than there are headings. Put quotes around a cell that holds the delimiter'
          : undefined),
      get: (column: Column) => unescapedCell(row.cells[places.get(column) ?? -1] ?? '').trim(),
    })),
  };
}
