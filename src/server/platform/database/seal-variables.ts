// The second half of the migration `launchValues`: variables that were stored in clear are sealed.
import { sql } from 'kysely';
import { sealValues, type Secrets } from '../secrets.ts';
import type { Db, Tx } from './database.ts';

/** A blueprint has variables, and so have the playbooks of its systems. */
interface Holder {
  variables?: Record<string, string>;
  systems?: Holder[];
  playbooks?: Holder[];
}

const JSON_COLUMNS = { template_versions: 'blueprint', snapshots: 'contents', systems: 'playbooks' };

function sealed(secrets: Secrets, stored: Holder | Holder[]): object {
  if (Array.isArray(stored)) return stored.map((each) => sealed(secrets, each));
  const { variables, systems, playbooks, ...rest } = stored;
  return {
    ...rest,
    sealedVariables: sealValues(secrets, variables),
    systems: systems && sealed(secrets, systems),
    playbooks: playbooks && sealed(secrets, playbooks),
  };
}

async function rewriteColumn(tx: Tx, table: string, column: string, rewrite: (text: string) => unknown) {
  const [from, field] = [sql.id(table), sql.id(column)];
  const { rows } = await sql<{ place: string; text: string }>`
    select ctid::text as place, ${field}::text as text from ${from} where ${field}::text <> '[]'
  `.execute(tx);
  for (const { place, text } of rows)
    await sql`update ${from} set ${field} = ${rewrite(text)} where ctid = ${place}::tid`.execute(tx);
}

export async function sealStoredVariables(db: Db, secrets: Secrets) {
  const wasDue = await db.transaction().execute(async (tx) => {
    const due = await sql`delete from due_upgrades where name = 'seal-variables' returning name`.execute(tx);
    if (due.rows.length === 0) return false;
    await rewriteColumn(tx, 'ranges', 'sealed_variables', (text) => secrets.seal(text));
    for (const [table, column] of Object.entries(JSON_COLUMNS))
      await rewriteColumn(tx, table, column, (text) =>
        JSON.stringify(sealed(secrets, JSON.parse(text) as Holder)),
      );
    return true;
  });
  // An updated row leaves its old self in the table's file, and samples of it in the statistics.
  const tables = ['ranges', ...Object.keys(JSON_COLUMNS)].map((table) => sql.id(table));
  if (wasDue) await sql`vacuum (full, analyze) ${sql.join(tables)}`.execute(db);
}
