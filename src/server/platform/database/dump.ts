// A dump is lines of JSON: a heading, then for each table its name and its rows, each row in PostgreSQL's own text form.
// That form gives every type back exactly, and is the same on both databases.
import { sql } from 'kysely';
import { StartError } from '../start-error.ts';
import type { connect, Db, Tx } from './database.ts';
import { prepareForJobs, type WaitingJob, waitingJobs } from './jobs.ts';
import { appliedMigrations, assertKnownMigrations, migrate } from './migrate.ts';

interface Heading {
  migrations: string[];
  sequences: { name: string; value: string }[];
  jobs: WaitingJob[];
}

type Entry = { table: string } | string;

const ROWS_PER_FETCH = 200;
const CHARACTERS_PER_INSERT = 1_000_000;

const fixTextForms = (tx: Tx) =>
  sql`set local datestyle = 'ISO'; set local intervalstyle = 'postgres'; set local extra_float_digits = 3`.execute(
    tx,
  );

async function tablesOf(db: Db) {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema() and tablename <> 'migrations' order by 1
  `.execute(db);
  return rows.map(({ name }) => name);
}

export const isEmpty = async (db: Db) => (await tablesOf(db)).length === 0;

/** Runs `work` on the database as it is at one instant. */
export const atOneInstant = <T>(db: Db, work: (tx: Tx) => Promise<T>) =>
  db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only').execute(work);

export async function* dump(tx: Tx) {
  await fixTextForms(tx);
  const migrations = await appliedMigrations(tx);
  const { rows: sequences } = await sql<Heading['sequences'][number]>`
    select sequencename as name, last_value::text as value from pg_sequences
    where schemaname = current_schema() and last_value is not null
  `.execute(tx);
  yield JSON.stringify({ migrations, sequences, jobs: await waitingJobs(tx) } satisfies Heading);

  for (const table of await tablesOf(tx)) {
    yield JSON.stringify({ table } satisfies Entry);
    await sql`declare dump no scroll cursor for select whole::text as row from ${sql.id(table)} whole`.execute(
      tx,
    );
    for (let full = true; full;) {
      const { rows } = await sql<{ row: string }>`fetch ${sql.lit(ROWS_PER_FETCH)} from dump`.execute(tx);
      for (const { row } of rows) yield JSON.stringify(row);
      full = rows.length === ROWS_PER_FETCH;
    }
    await sql`close dump`.execute(tx);
  }
}

/** Tables name each other in circles, so no order of inserts would do. The keys are checked as they come back. */
async function withoutForeignKeys(tx: Tx, work: () => Promise<void>) {
  const { rows: keys } = await sql<{ table: string; name: string; definition: string }>`
    select conrelid::regclass::text as "table", conname as name, pg_get_constraintdef(oid) as definition
    from pg_constraint where contype = 'f' and connamespace = current_schema()::regnamespace order by oid
  `.execute(tx);
  for (const { table, name } of keys)
    await sql`alter table ${sql.raw(table)} drop constraint ${sql.id(name)}`.execute(tx);
  await work();
  for (const { table, name, definition } of keys)
    await sql`alter table ${sql.raw(table)} add constraint ${sql.id(name)} ${sql.raw(definition)}`.execute(
      tx,
    );
}

async function insertRows(tx: Tx, table: string, rows: string[]) {
  if (rows.length === 0) return;
  const { rows: stored } = await sql<{ name: string }>`
    select attname as name from pg_attribute
    where attrelid = ${table}::regclass and attnum > 0 and not attisdropped and attgenerated = ''
  `.execute(tx);
  const columns = sql.join(stored.map(({ name }) => sql.id(name)));
  await sql`
    insert into ${sql.id(table)} (${columns}) overriding system value
    select ${columns} from unnest(${rows}::text[]::${sql.id(table)}[])
  `.execute(tx);
}

async function insertAll(tx: Tx, lines: AsyncIterable<string>) {
  // Migrations make a few rows, and the dump has those too.
  await sql`truncate ${sql.join((await tablesOf(tx)).map((table) => sql.id(table)))}`.execute(tx);
  let batch = { table: '', rows: [] as string[], size: 0 };
  async function flush(table: string) {
    await insertRows(tx, batch.table, batch.rows);
    batch = { table, rows: [], size: 0 };
  }
  for await (const line of lines) {
    const entry = JSON.parse(line) as Entry;
    if (typeof entry !== 'string') await flush(entry.table);
    else {
      batch.rows.push(entry);
      batch.size += entry.length;
      if (batch.size > CHARACTERS_PER_INSERT) await flush(batch.table);
    }
  }
  await flush('');
}

/**
 * Fills an empty database, all or nothing. A dump from an older version goes into the tables that it came
 * from, which are then migrated. `beforeCommit` can still change it, or call it off, by throwing.
 */
export async function load(
  { db, pool }: Awaited<ReturnType<typeof connect>>,
  lines: AsyncIterableIterator<string>,
  beforeCommit?: (tx: Tx) => Promise<void>,
) {
  if (!(await isEmpty(db)))
    throw new StartError('The database in DATABASE_URL is not empty. Make a new one for this installation.');
  const first = await lines.next();
  const { migrations, sequences, jobs } = JSON.parse(String(first.value)) as Heading;
  assertKnownMigrations('This database', migrations);
  const storeJobs = await prepareForJobs(pool, jobs);

  await db.transaction().execute(async (tx) => {
    await fixTextForms(tx);
    await migrate(tx, migrations);
    await withoutForeignKeys(tx, () => insertAll(tx, lines));
    for (const { name, value } of sequences) await sql`select setval(${name}, ${value})`.execute(tx);
    await storeJobs(tx);
    await migrate(tx);
    await sql`analyze ${sql.join((await tablesOf(tx)).map((table) => sql.id(table)))}`.execute(tx);
    await beforeCommit?.(tx);
  });
}
