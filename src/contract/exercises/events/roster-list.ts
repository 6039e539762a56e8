// The one reader of people and their teams, for a pasted list and for a file.
import { unescapedCell } from '../../csv.ts';
import { findTable, type Reading, readingsOf, type Row, rowsOf } from '../../exchange/imports/table.ts';
import { type Addressee, readAddressList } from '../../people/users/address-list.ts';

export interface RosterEntry extends Addressee {
  /** Absent for an individual. */
  team?: string;
}

export interface RosterLine {
  line: number;
  people: Addressee[];
  team?: string;
  /** What should be an address and is not, as it was written. */
  rejected: string[];
  fault?: string;
}

const HEADINGS = {
  email: /^(?!team|group)(\w+ )?(e ?)?mails?( ?(ad\w+|id|\d))?( \(.*\))?$/,
  team: /^(team|group)( ?name)?$/,
  name: /^((full|display|student|participant) ?)?name$/,
  first: /^(first|given|fore) ?name$/,
  last: /^(last|family|sur) ?name$/,
};

/** No address is as long, and the reader of addresses is not made for more. */
const MAX_CELL_LENGTH = 2000;

function peopleIn(addresses: string, name: string) {
  const found = readAddressList(addresses.slice(0, MAX_CELL_LENGTH));
  if (addresses.length > MAX_CELL_LENGTH || !addresses.includes('@'))
    return { people: [], rejected: addresses ? [addresses] : [] };
  const [only, ...others] = found.people;
  const shown = name
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 100)
    .replace(/\p{Surrogate}$/u, '');
  return only && others.length === 0 && shown ? { ...found, people: [{ ...only, name: shown }] } : found;
}

/** Without headings, a name comes before the address and a team after it. */
function bareLine({ line, cells, fault }: Row, whole = cells.join('\t')): RosterLine {
  const at = cells.findIndex((cell) => cell.includes('@'));
  const alone = at !== -1 && cells.findLastIndex((cell) => cell.includes('@')) === at;
  const team = alone ? cells.slice(at + 1).findLast(Boolean) : undefined;
  return { line, fault, team, ...readAddressList(team ? cells.slice(0, at + 1).join('\t') : whole) };
}

/** Each line is cut by whichever delimiter it has. */
const bareLinesOf = (text: string) =>
  text.split('\n').flatMap((whole, index) => {
    const [row] = rowsOf(whole, ['\t', ';'].find((candidate) => whole.includes(candidate)) ?? ',');
    return row ? bareLine({ ...row, line: index + 1 }, whole) : [];
  });

/** Takes text with plain line ends, or the sheets of a workbook. `table` is absent if there are no headings. */
export function readRoster(source: string | Reading[]) {
  const readings = typeof source === 'string' ? readingsOf(source) : source;
  const found = findTable(readings, HEADINGS, ['email', 'team']);
  // Addresses under a heading that we do not know, or under none, are read by their place.
  const hasAddresses = found?.rows.some(({ cells, get }) =>
    cells.some((cell) => cell.includes('@') && unescapedCell(cell) !== get('team')),
  );
  const table = found?.has('email') || !hasAddresses ? found : undefined;
  if (!table) {
    const lines = () =>
      typeof source === 'string'
        ? bareLinesOf(source)
        : [...(source[0]?.() ?? [])].map((row) => bareLine(row));
    return { table, lines };
  }
  const lines = () =>
    table.rows.map(({ line, cells, fault, get }): RosterLine => {
      const [name, team] = [get('name') || `${get('first')} ${get('last')}`, get('team') || undefined];
      const { people, rejected } = peopleIn(get('email'), name);
      // A row with a team and nobody in it stands for an empty team.
      const lacksAddress = !get('email') && (name.trim() !== '' || !team);
      return {
        line,
        fault,
        team,
        people,
        rejected: lacksAddress ? [cells.filter(Boolean).join(', ')] : rejected,
      };
    });
  return { table, lines };
}

/** Reads a pasted class list. Each person comes once, as first listed, and what is not an address is in `rejected`. */
export function readRosterList(pasted: string) {
  const { table, lines } = readRoster(pasted.replaceAll(/\r\n?/g, '\n'));
  const entries = new Map<string, RosterEntry>();
  const rejected = table?.titles.flatMap(({ cells }) => cells.filter((cell) => cell.includes('@'))) ?? [];
  for (const { line, fault, team, people, rejected: own } of lines()) {
    if (fault && table) {
      rejected.push(`line ${line} (${fault})`);
      continue;
    }
    for (const each of own) rejected.push(each);
    for (const person of people)
      if (!entries.has(person.email)) entries.set(person.email, { ...person, team });
  }
  return { entries: [...entries.values()], rejected };
}
