import Papa from 'papaparse';
import { email as emailField } from '../auth/endpoints.ts';

export interface Addressee {
  /** Trimmed and in lower case. */
  email: string;
  name?: string;
}

type Entry = Addressee | { rejected: string };

/** Control and format characters, but for tabs, line ends and the joiners that some names are spelled with. */
const INVISIBLE = /(?![\t\n\r\u200C]|\u200D)[\p{Cc}\p{Cf}]/gu;
/** `Email`, `E-Mail-Adresse`, `student_email`, `Email address (work)`. */
const EMAIL_HEADING = /^(\w+ )?(e ?)?mails?( ?(ad\w+|id|\d))?( \(.*\))?[:*]?$/i;

const tidy = (text: string) =>
  text
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/^[ "'“”‘’,;]+|[ "'“”‘’,;]{1,20}$/g, '')
    .replaceAll(/\\(.)/g, '$1');

function entryOf(text: string, name = ''): Entry {
  const bare = text.replaceAll(/^[\s"'“”‘’<([]+|[\s"'“”‘’>)\].]{1,20}$/g, '').replace(/^mailto:/i, '');
  const email = emailField.safeParse(bare.replaceAll(/\p{Cf}/gu, '')).data;
  // `ada@example` is well formed, and in a pasted list always a slip.
  if (!email || !/@.+\./.test(email) || /^\.|\.[.@]/.test(email)) return { rejected: text.trim() };
  const shown = tidy(name)
    .slice(0, 100)
    .replace(/\p{Surrogate}$/u, '');
  return shown && !shown.includes('@') ? { email, name: shown } : { email };
}

/** `"Lovelace, Ada"`, `<ada@…>`, `[mailto:ada@…]`, `(Ada)`, a word, or a separator. */
const TOKEN = /"(?:[^"\\]|\\.){0,300}"|“[^“”]*”|<[^<>]*>|\[mailto:[^[\]]*\]|\([^()@]*\)|[^\s,;<]+|[,;\t<]/gi;

/** One line of a mail client's To field, or of bare addresses. */
function readLine(line: string): Entry[] {
  const entries: Entry[] = [];
  const tokens: string[] = line.replace(/^\s*(to|cc|bcc|from):/i, '').match(TOKEN) ?? [];
  // Outlook parts people with semicolons, and writes `Lovelace, Ada <…>` without quotes.
  const commaParts = !tokens.includes(';') && tokens.filter((token) => token.includes('@')).length > 1;
  const words: string[] = [];
  const takeWords = () => tidy(words.splice(0).join(' ').replaceAll(' ,', ','));
  const rejectWords = () => {
    for (const rejected of takeWords().split(', ')) if (rejected) entries.push({ rejected });
  };

  for (const [index, token] of tokens.entries()) {
    const last = entries.at(-1);
    if (/^(<.+>|\[mailto:.*)$/i.test(token)) {
      entries.push(entryOf(token, takeWords()));
    } else if (token.includes('@') && !(/^["“]/.test(token) && tokens[index + 1]?.startsWith('<'))) {
      rejectWords();
      entries.push(...(/^["“]./.test(token) ? readLine(token.replaceAll(/["“”]/g, ' ')) : [entryOf(token)]));
    } else if (/^\(.*\)$/.test(token) && words.length === 0 && last && 'email' in last) {
      entries[entries.length - 1] = entryOf(last.email, last.name ?? token.slice(1, -1));
    } else if (token === ';' || token === '\t' || (token === ',' && commaParts)) {
      rejectWords();
    } else {
      words.push(token);
    }
  }
  rejectWords();
  return entries;
}

const headingAt = (cells: string[]) =>
  cells.findIndex((cell) => EMAIL_HEADING.test(cell.replaceAll(/[_-]/g, ' ')));
const addressCells = (cells: string[]) => cells.filter((cell) => cell.includes('@'));

/** The rows below a heading such as `Email`. What stands above it is a title. */
function readHeaded(headings: string[], rows: string[][]): Entry[] {
  const column = (pattern: RegExp) =>
    headings.findIndex((cell) => pattern.test(cell.replaceAll(/[\s_-]/g, '')));
  const parts = [column(/^(first|given|fore)name$/i), column(/^(last|family|sur)name$/i)];
  const whole = column(/^(full|display|student|participant)?name$/i);
  const nameColumns = whole === -1 ? parts : [whole];
  const emailColumn = headingAt(headings);

  return rows.flatMap((cells) => {
    if (cells.join() === headings.join()) return [];
    const address = cells[emailColumn] ?? '';
    if (!address.includes('@')) return [{ rejected: cells.filter(Boolean).join(', ') }];
    return withName(readLine(address), nameColumns.map((index) => cells[index] ?? '').join(' '));
  });
}

const withName = (entries: Entry[], name: string) =>
  entries.map((entry) =>
    'email' in entry && entries.length === 1 ? entryOf(entry.email, entry.name ?? name) : entry,
  );

/** Without headings, a row's name is the words before its address, or else the cell after it. */
function readBare(rows: string[][]): Entry[] {
  return rows.flatMap((cells) => {
    const at = cells.findIndex((cell) => cell.includes('@'));
    if (at === -1) return [{ rejected: cells.filter(Boolean).join(', ') }];
    const beside = at > 0 ? cells.slice(0, at) : cells.slice(1, 2);
    return withName(readLine(cells[at] ?? ''), beside.filter((cell) => /^\D+$/.test(cell)).join(' '));
  });
}

/** Cells from a spreadsheet or a CSV file: under a heading, or in rows of one width with an address each. */
function readTable(text: string): Entry[] | undefined {
  const tables = ['\t', ';', ',', '|']
    .map((delimiter) => Papa.parse<string[]>(text, { delimiter, skipEmptyLines: 'greedy' }).data)
    .map((rows) => rows.map((cells) => cells.map((cell) => cell.trim())))
    .map((rows) => {
      const firstAddress = rows.findIndex((cells) => addressCells(cells).length > 0);
      const top = rows.slice(0, Math.max(0, firstAddress)).findLastIndex((cells) => headingAt(cells) !== -1);
      return { rows, headings: rows[top], below: rows.slice(top + 1) };
    });

  const [headed] = tables
    .filter(({ headings }) => headings)
    .toSorted((a, b) => (b.headings?.length ?? 0) - (a.headings?.length ?? 0));
  if (headed?.headings) return readHeaded(headed.headings, headed.below);

  const bare = tables.find(({ rows }, index) => {
    const filled = rows.filter((cells) => addressCells(cells).length > 0);
    const width = filled[0]?.length ?? 0;
    const even = filled.every((cells) => cells.length === width && addressCells(cells).length === 1);
    // `ada@…, bob` on one line is a list with a slip in it, unless a tab shows that it is a row.
    return width > 1 && even && (index === 0 || (filled.length > 1 && !text.includes('<')));
  });
  return bare && readBare(bare.rows);
}

/**
 * Reads addresses as people paste them: from a mail client's To field, a spreadsheet, a CSV file, or typed with
 * commas, semicolons, spaces, tabs or new lines between them. Each person comes once, and nothing is dropped
 * silently: what is not an address is in `rejected`, as it was written.
 */
export function readAddressList(pasted: string) {
  const text = pasted
    .replaceAll(INVISIBLE, '')
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/[^\S\t\n]/g, ' ');
  const people = new Map<string, Addressee>();
  const rejected = new Set<string>();
  for (const entry of readTable(text) ?? text.split('\n').flatMap(readLine)) {
    if ('rejected' in entry) rejected.add(entry.rejected);
    else if (!people.get(entry.email)?.name) people.set(entry.email, entry);
  }
  return { people: [...people.values()], rejected: [...rejected] };
}
