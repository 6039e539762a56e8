// CTFd's CSV of challenges, in the form that it imports and the one that it exports, and our report's tasks.csv.
import { z } from 'zod';
import { findTable, type Reading, readingsOf, rowsOf } from '../../../../contract/exchange/imports/table.ts';
import { type Findings, refusalOf } from '../findings.ts';
import { checkTable, openTable } from '../table-file.ts';
import { jsonOf } from '../values.ts';
import { challengeOf } from './challenge.ts';

const HEADINGS = {
  id: /^id$/,
  name: /^(name|task|challenge|title)$/,
  description: /^description$/,
  category: /^category$/,
  attribution: /^(attribution|author)$/,
  connection_info: /^connection info$/,
  type: /^type$/,
  state: /^state$/,
  logic: /^logic$/,
  value: /^(value|points)$/,
  attempts: /^(max )?attempts$/,
  initial: /^initial$/,
  minimum: /^minimum$/,
  decay: /^decay$/,
  function: /^function$/,
  flags: /^(flag|answer)s?$/,
  hints: /^hints?$/,
  tags: /^tags?$/,
  techniques: /^techniques$/,
  requirements: /^(requirements|prerequisites)$/,
  type_data: /^type data$/,
  solves: /^solves$/,
};
type Column = keyof typeof HEADINGS;

const TOTAL = /^((grand )?totals?|sum):?$/i;

type Refuse = (message: string) => void;

const count = (text: string, sign: string) => text.split(sign).length;

/** A JSON array, or a list with commas and quotes of its own. */
function listIn(cell: string, refuse: Refuse): unknown[] {
  const json = cell.startsWith('[') ? jsonOf(cell) : undefined;
  if (Array.isArray(json)) return json;
  if (/^\[\s*[{"]/.test(cell)) refuse('It begins as a JSON list, and is not valid JSON');
  const rows = [...rowsOf(cell, ',')];
  const fault = rows.find((row) => row.fault)?.fault;
  if (fault) refuse(fault);
  return rows.flatMap(({ cells }) => cells).filter(Boolean);
}

function flagsIn(cell: string, refuse: Refuse) {
  const flags = listIn(cell, refuse);
  const cut = flags.find((flag) => typeof flag === 'string' && count(flag, '{') > count(flag, '}'));
  if (typeof cut === 'string' && !cell.includes('"') && count(cell, '{') === count(cell, '}'))
    refuse(`The comma after ${cut.slice(0, 60)} would cut a flag in two. Put double quotes around the flag`);
  return flags;
}

/** CTFd exports these as Python prints them. */
function objectIn(cell: string, refuse: Refuse) {
  const python = cell
    .replaceAll("'", '"')
    .replaceAll(/\b(True|False|None)\b/g, (word) => (word === 'None' ? 'null' : word.toLowerCase()));
  const found = z.record(z.string(), z.unknown()).safeParse(jsonOf(cell) ?? jsonOf(python)).data;
  if (cell && !found) refuse('It must be a JSON object');
  return found ?? {};
}

const tableIn = (readings: Reading[]) => findTable(readings, HEADINGS, ['name']);

export async function readChallengeTable(name: string, bytes: Buffer, findings: Findings) {
  const source = await openTable(name, bytes, findings, (sheets) => tableIn(sheets)?.reading);
  const table = tableIn(typeof source === 'string' ? readingsOf(source) : source);
  if (!table) throw refusalOf(name, 'No row has the heading "name", which a table of challenges needs');
  if (table.unknown.some((heading) => /mail/i.test(heading)) && !table.has('flags') && !table.has('value'))
    throw refusalOf(`${name}:${table.line}`, "This is a roster. Import it among an event's participants");
  checkTable(name, table, findings);
  if (table.has('solves')) findings.note("A report's counts of solves and hints are not read");

  return table.rows.flatMap(({ line, fault, get }) => {
    const placeOf = ([field]: PropertyKey[]) => `${name}:${line}: ${table.headingOf(field as Column)}`;
    const read = <T>(column: Column, reader: (cell: string, refuse: Refuse) => T) =>
      reader(get(column), (message) => findings.fault(placeOf([column]), message));
    if (fault) {
      findings.fault(`${name}:${line}`, fault);
      return [];
    }
    if (
      line === table.rows.at(-1)?.line &&
      TOTAL.test(get('name')) &&
      !get('flags') &&
      !table.has('solves')
    ) {
      findings.note('Taken for a sum, and left out', `line ${line}`);
      return [];
    }
    const cells = (Object.keys(HEADINGS) as Column[]).map((column) => [column, get(column)] as const);
    const given = {
      ...Object.fromEntries(cells),
      ...read('type_data', objectIn),
      flags: read('flags', flagsIn),
      hints: table.has('solves') ? [] : read('hints', listIn),
      tags: [...read('tags', listIn), ...get('techniques').split(/[\s,]+/)],
      requirements: get('requirements').startsWith('{')
        ? read('requirements', objectIn).prerequisites
        : read('requirements', listIn),
    };
    return challengeOf(given, placeOf, findings);
  });
}
