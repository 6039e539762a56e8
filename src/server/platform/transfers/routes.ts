import { sql } from 'kysely';
import { downloadStoredFile } from '../../../contract/files.ts';
import { schedule } from '../database/jobs.ts';
import { type Feature, handleRaw } from '../http/routes.ts';
import { sendSignedDownload } from './downloads.ts';

/** Time for whoever stored a file to commit the row that names it. */
const GRACE_MS = 15 * 60_000;

/** Asks the database which columns name files, so that a new use of the store cannot be forgotten here. */
export const collectFiles = schedule('collect-files', '*/10 * * * *', async ({ db, files, now }) => {
  const { rows: uses } = await sql<{ table: string; column: string }>`
    select conrelid::regclass::text as "table", quote_ident(attname) as "column"
    from pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1]
    where confrelid = 'stored_files'::regclass
  `.execute(db);
  const unnamed = uses.map(
    ({ table, column }) =>
      sql<boolean>`not exists (select from ${sql.raw(table)} where ${sql.raw(column)} = stored_files.id)`,
  );
  await db
    .deleteFrom('storedFiles')
    .where('createdAt', '<', new Date(now().getTime() - GRACE_MS))
    .where((file) => file.and(unnamed))
    .execute();
  await files.removeStrays();
});

export const files: Feature = {
  jobs: [collectFiles],
  routes: [
    handleRaw(downloadStoredFile, (services, { input }, reply) =>
      sendSignedDownload(services, reply, input.ticket),
    ),
  ],
};
