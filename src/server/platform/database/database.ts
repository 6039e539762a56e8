import { CamelCasePlugin, Kysely, PostgresDialect, type Transaction } from 'kysely';
import type { Logger } from 'pino';
import { openEmbedded } from './embedded.ts';
import { openPostgres } from './postgres.ts';
import { withPreparedStatements } from './prepared.ts';
import type { Tables } from './tables.ts';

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
