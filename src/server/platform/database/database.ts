import {
  CamelCasePlugin,
  type ColumnType,
  Kysely,
  PostgresDialect,
  type PostgresPool,
  type PostgresPoolClient,
  type Selectable,
  type SelectQueryBuilder,
  sql,
  type Transaction,
  type UpdateObject,
} from 'kysely';
import type pg from 'pg';
import type { Logger } from 'pino';
import { openEmbedded } from './embedded.ts';
import { openPostgres } from './postgres.ts';
import type { Tables } from './tables.ts';

/** Statements that are built for their data, such as an insert of many rows, must not fill the database's memory. */
const MAX_STATEMENTS = 1000;
const MAX_PARAMETERS = 64;

/** Has each connection parse and plan a statement once. For small queries that is most of their cost. */
function withPreparedStatements(pool: pg.Pool): PostgresPool {
  const names = new Map<string, string>();

  function nameOf(text: string, parameters: number) {
    // One without parameters may be several statements, which cannot be prepared.
    if (parameters === 0 || parameters > MAX_PARAMETERS) return undefined;
    if (!names.has(text) && names.size < MAX_STATEMENTS) names.set(text, `s${names.size}`);
    return names.get(text);
  }

  return {
    async connect() {
      const client = await pool.connect();
      const query = (text: string, values: unknown[]) =>
        client.query({ name: nameOf(text, values.length), text, values });
      // Kysely's other form of `query` takes a cursor, and we open none.
      return { query, release: () => client.release() } as unknown as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}

/** The database or a transaction. Inside a transaction use only its own handle: PGlite has one connection. */
export type Db = Kysely<Tables>;
export type Tx = Transaction<Tables>;

export interface Location {
  url: string | undefined;
  embeddedFolder: string;
}

/** Opens the database as it is. Nobody else can have it open meanwhile. */
export async function connect({ url, embeddedFolder }: Location, log: Logger) {
  const backend = url ? await openPostgres(url, log) : await openEmbedded(embeddedFolder);
  const db: Db = new Kysely({
    dialect: new PostgresDialect({ pool: withPreparedStatements(backend.pool) }),
    // Columns are snake_case in SQL and camelCase in code. The keys inside JSON values stay as they are.
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
  return { db, pool: backend.pool, close: () => backend.close() };
}

/** A `jsonb` column. It is written as JSON text, because the driver would send an array as a SQL array. */
export type Json<T> = ColumnType<T, string, string>;

/** A `jsonb` column with a default. */
export type OptionalJson<T> = ColumnType<T, string | undefined, string>;

/** For `.where('id', '=', anyOf(ids))`. Unlike `in`, it takes an empty list, and any length as one parameter. */
export const anyOf = <T>(values: readonly T[]) => sql<T>`any(${values})`;

type TableWithId = {
  [Name in keyof Tables]: Tables[Name] extends { id: string } ? Name : never;
}[keyof Tables];

// Kysely cannot follow a table that is a type parameter, so these two are typed by their signatures.

export const selectRow = <Name extends TableWithId>(db: Db, table: Name, id: string) =>
  db.selectFrom<TableWithId>(table).selectAll().where('id', '=', id) as unknown as SelectQueryBuilder<
    Tables,
    Name,
    Selectable<Tables[Name]>
  >;

export async function updateRow<Name extends TableWithId>(
  db: Db,
  table: Name,
  id: string,
  columns: UpdateObject<Tables, Name>,
) {
  await db
    .updateTable<TableWithId>(table)
    .set(columns as never)
    .where('id', '=', id)
    .execute();
}

const PATIENCE_MS = 2000;

/** Tells whether the database answers in good time. Callers share one query, so none pile up behind a hang. */
export function databaseProbe(db: Db) {
  let asking: Promise<boolean> | undefined;
  const ask = () =>
    sql`select 1`
      .execute(db)
      .then(
        () => true,
        () => false,
      )
      .finally(() => (asking = undefined));

  return () =>
    new Promise<boolean>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, false);
      void (asking ??= ask()).then(resolve).finally(() => clearTimeout(timer));
    });
}
