// The cells of an xlsx file, as text. It is read through our own reader of archives, whose limits then hold for it.
import { posix } from 'node:path';
import { SaxesParser } from 'saxes';
import type { Row } from '../../../contract/exchange/imports/table.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { textOf } from '../../platform/files/text.ts';
import { refusalOf } from './findings.ts';

const LIMITS = { maxEntries: 500, maxBytes: 16 * MEGABYTE };
const MAX_COLUMNS = 256;
const MAX_CELLS = 1_000_000;
const MAX_DEPTH = 32;

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?: (tag: string, attributes: Attributes) => void;
  /** `text` is that of the values and the runs of text since the tag's `si` or `c` opened. */
  close?: (tag: string, text: string) => void;
}

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

function walk(xml: Buffer | undefined, { open, close }: Visitor) {
  if (!xml) return;
  const parser = new SaxesParser();
  const tags: string[] = [];
  let text = '';
  parser.on('opentag', ({ name, attributes }) => {
    const tag = localName(name);
    if (tags.push(tag) > MAX_DEPTH) throw new Error('It is nested too deep');
    if (tag === 'si' || tag === 'c') text = '';
    open?.(
      tag,
      Object.fromEntries(Object.entries(attributes).map(([key, value]) => [localName(key), value])),
    );
  });
  for (const event of ['text', 'cdata'] as const)
    parser.on(event, (piece) => {
      // `rPh` holds how a Japanese name is pronounced.
      if (['t', 'v'].includes(tags.at(-1) ?? '') && !tags.includes('rPh')) text += piece;
    });
  parser.on('closetag', () => {
    const tag = tags.pop() ?? '';
    close?.(tag, text);
  });
  parser.write(textOf(xml) ?? '').close();
}

const plain = (text: string) =>
  text
    .replaceAll(/_x([\da-f]{4})_/gi, (_whole, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll(/[\0\r]/g, '')
    .toWellFormed()
    .trim();

/** `B7` is in column 1. */
const columnOf = (reference: string) =>
  Array.from(/^[A-Z]{0,3}/.exec(reference)?.[0] ?? '').reduce(
    (sum, letter) => sum * 26 + letter.charCodeAt(0) - 64,
    0,
  ) - 1;

function rowsOfSheet(xml: Buffer | undefined, strings: string[], budget: { cells: number }) {
  const rows: Row[] = [];
  let row: Row = { line: 0, cells: [] };
  let cell = { column: -1, shared: false };
  walk(xml, {
    open(tag, { r, t }) {
      if (tag === 'row') [row, cell.column] = [{ line: Number(r) || row.line + 1, cells: [] }, -1];
      if (tag === 'c') cell = { column: r ? columnOf(r) : cell.column + 1, shared: t === 's' };
    },
    close(tag, text) {
      if (tag === 'row' && row.cells.length > 0) rows.push(row);
      const value = tag === 'c' && text && (cell.shared ? strings[Number(text)] : plain(text));
      if (!value) return;
      if (cell.column >= MAX_COLUMNS) throw new Error(`It has more than ${MAX_COLUMNS} columns`);
      // One long string can stand in any number of cells.
      budget.cells -= Math.max(1, cell.column - row.cells.length) + value.length / 16;
      if (budget.cells < 0) throw new Error('It holds too much');
      while (row.cells.length < cell.column) row.cells.push('');
      row.cells[Math.max(0, cell.column)] = value;
    },
  });
  return rows;
}

/** The sheets that hold anything, in their order. */
export async function readWorkbook(name: string, bytes: Buffer) {
  const parts = new Map((await readArchive(bytes, LIMITS)).map(({ path, content }) => [path, content]));
  if (!parts.has('xl/workbook.xml'))
    throw refusalOf(name, 'It is not an xlsx workbook. Save it as xlsx or CSV');
  try {
    const strings: string[] = [];
    walk(parts.get('xl/sharedStrings.xml'), {
      close(tag, text) {
        if (tag === 'si') strings.push(plain(text));
      },
    });
    const paths = new Map<string | undefined, string>();
    walk(parts.get('xl/_rels/workbook.xml.rels'), {
      open: (_tag, { Id, Target = '' }) => void paths.set(Id, posix.resolve('/xl', Target).slice(1)),
    });
    const titles = new Map<string, string>();
    walk(parts.get('xl/workbook.xml'), {
      open(tag, { id, name: title = '' }) {
        if (tag === 'sheet') titles.set(paths.get(id) ?? '', title);
      },
    });
    const budget = { cells: MAX_CELLS };
    return Array.from(titles, ([path, title]) => ({
      title,
      rows: rowsOfSheet(parts.get(path), strings, budget),
    })).filter(({ rows }) => rows.length > 0);
  } catch (error) {
    throw refusalOf(name, `The workbook cannot be read. ${error instanceof Error ? error.message : ''}`);
  }
}
