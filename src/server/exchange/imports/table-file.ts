// A CSV, TSV or xlsx file, as the readers of tables take it.
import { IMPORT_LIMITS } from '../../../contract/exchange/imports/endpoints.ts';
import type { Reading, Row } from '../../../contract/exchange/imports/table.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { archiveFormatOf } from '../../platform/files/archives.ts';
import { textOf } from '../../platform/files/text.ts';
import { type Findings, refusalOf } from './findings.ts';
import { readWorkbook } from './workbook.ts';

const OLD_OR_LOCKED_WORKBOOK = 'd0cf11e0';

const tableTooLarge = (name: string) =>
  refusalOf(name, `It must be at most ${IMPORT_LIMITS.tableBytes / MEGABYTE} MB`);

/** Of a workbook, `choose` picks the sheet, since a cover or notes may come first. */
export async function openTable(
  name: string,
  bytes: Buffer,
  findings: Findings,
  choose: (sheets: Reading[]) => Reading | undefined,
): Promise<string | Reading[]> {
  if (bytes.length > IMPORT_LIMITS.tableBytes) throw tableTooLarge(name);
  if (bytes.toString('hex', 0, 4) === OLD_OR_LOCKED_WORKBOOK)
    throw refusalOf(name, 'It is an xls workbook, or has a password. Save it as xlsx or CSV, without one');
  if (!archiveFormatOf(bytes)) {
    const text = textOf(bytes);
    if (text === undefined) throw refusalOf(name, 'It is not text in UTF-8, UTF-16 or Windows-1252');
    if (!text.trim()) throw refusalOf(name, 'It is empty');
    return text;
  }
  const sheets = (await readWorkbook(name, bytes)).map(({ title, rows }) => ({ title, read: () => rows }));
  const chosen = choose(sheets.map(({ read }) => read)) ?? sheets[0]?.read;
  for (const { title, read } of sheets)
    if (read !== chosen) findings.note('These sheets are not read', title);
  return chosen ? [chosen] : [];
}

interface Surroundings {
  line: number;
  fault?: string;
  titles: Row[];
  unknown: string[];
  rows: unknown[];
}

/** Refuses headings that are ambiguous, and notes what lies around the table. */
export function checkTable(name: string, table: Surroundings, findings: Findings) {
  if (table.fault) throw refusalOf(`${name}:${table.line}`, table.fault);
  if (table.rows.length > IMPORT_LIMITS.rows)
    throw refusalOf(name, `It must have at most ${IMPORT_LIMITS.rows} rows`);
  for (const { cells } of table.titles)
    findings.note('Taken for a title above the headings', cells.filter(Boolean).join(', '));
  for (const heading of table.unknown) findings.note('These columns are not read', heading);
}
