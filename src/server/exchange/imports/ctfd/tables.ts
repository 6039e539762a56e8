// The tables of a CTFd export. Only the fields below are taken: no password hash, address or mail setting is.
import { z } from 'zod';
import { textOf } from '../../../platform/files/text.ts';
import { type Findings, refusalOf } from '../findings.ts';
import { jsonOf, text } from '../values.ts';

const key = z.int('It must be a whole number');
const reference = key.nullish();
const yes = z.unknown().optional().transform(Boolean);
const optionalText = text.optional().default('');

/** CTFd writes UTC, and does not say so. */
const date = z
  .string('It must be a date')
  .regex(/^2\d{3}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?$/, 'It must be a date')
  .transform((given) => new Date(given.replace(' ', 'T') + (/(Z|[+-]\d\d:\d\d)$/.test(given) ? '' : 'Z')))
  .pipe(z.date('It must be a date'));

const deed = { id: key, user_id: reference, team_id: reference };
const account = { id: key, name: optionalText, hidden: yes, banned: yes };

const ROWS = {
  config: z.object({ key: optionalText, value: optionalText }),
  challenges: z.looseObject({ id: key }),
  dynamic_challenge: z.looseObject({ id: key }),
  flags: z.looseObject({ challenge_id: reference }),
  hints: z.looseObject({ id: key, challenge_id: reference, content: optionalText }),
  tags: z.looseObject({ challenge_id: reference }),
  files: z.object({ challenge_id: reference, location: text }),
  teams: z.object(account),
  users: z.object({ ...account, email: optionalText, team_id: reference, type: optionalText }),
  solves: z.object({ ...deed, challenge_id: reference }),
  submissions: z.object({ ...deed, challenge_id: reference, provided: optionalText, type: text, date }),
  awards: z.object({
    ...deed,
    name: optionalText,
    description: optionalText,
    value: z.int32().nullish(),
    date,
  }),
  unlocks: z.object({ ...deed, target: reference, type: text, date }),
};

export type CtfdTables = { [Table in keyof typeof ROWS]: z.output<(typeof ROWS)[Table]>[] };

/** These describe the CTFd installation or hold its secrets, and say nothing of the event. */
const HOUSEKEEPING = new Set(['alembic_version', 'tokens', 'tracking']);

const tableAt = (path: string) => /^db\/(\w+)\.json$/.exec(path)?.[1];

/** The others are noted by their size alone. */
export const isReadTable = (path: string) => Object.hasOwn(ROWS, tableAt(path) ?? '');

const envelope = z.object({ results: z.array(z.unknown()) });
const EMPTY_TABLE_BYTES = '{"count": 0, "results": [], "meta": {}}'.length;

export function readTables(
  contents: ReadonlyMap<string, Buffer>,
  sizes: ReadonlyMap<string, number>,
  findings: Findings,
) {
  for (const [path, size] of sizes) {
    const table = tableAt(path);
    if (table && !isReadTable(path) && !HOUSEKEEPING.has(table) && size > EMPTY_TABLE_BYTES)
      findings.note("These of CTFd's tables are not carried over", table);
  }
  const tables = Object.entries(ROWS).map(([table, row]) => {
    const path = `db/${table}.json`;
    const source = textOf(contents.get(path) ?? Buffer.alloc(0));
    // An empty table is an empty file.
    const rows = source?.trim() === '' ? [] : envelope.safeParse(jsonOf(source ?? '')).data?.results;
    if (!rows) throw refusalOf(path, 'It is not JSON with a list of `results`');
    const parsed = rows.flatMap((given, index) => {
      const { data, error } = row.safeParse(given);
      for (const issue of error?.issues ?? [])
        findings.fault([path, `row ${index + 1}`, ...issue.path.map(String)].join(': '), issue.message);
      return data ? [data] : [];
    });
    return [table, parsed];
  });
  findings.refuseIfFaulty();
  return Object.fromEntries(tables) as CtfdTables;
}
