import { Readable } from 'node:stream';
import { sql } from 'kysely';
import { csvFile, csvLines } from '../../contract/csv.ts';
import { wordsOf } from '../../contract/fields.ts';
import { type AuditEntry, exportAudit, listAudit, NOT_REFUSED } from '../../contract/people/audit.ts';
import type { Db } from '../platform/database/database.ts';
import { containing, pageOf } from '../platform/database/paging.ts';
import { pruneAudit } from '../platform/http/audit.ts';
import { type Call, type Feature, handle, handleRaw } from '../platform/http/routes.ts';

type Filter = Call<typeof exportAudit>;

/** Every word of the search must be somewhere in the entry. */
function matchingEntries(db: Db, { actor, input: { search, outcome } }: Filter) {
  const text = sql<string>`concat_ws(' ', email, address, action, outcome, target, details)`;
  const words = wordsOf(search);
  return db
    .selectFrom('auditEntries')
    .leftJoin('organisations', 'organisations.id', 'auditEntries.organisationId')
    .selectAll('auditEntries')
    .select('organisations.name as organisation')
    .$if(!actor.isOperator, (query) => query.where('organisationId', '=', actor.organisationId))
    .$if(outcome === 'success', (query) => query.where('outcome', '=', 'success'))
    .$if(outcome === 'refused', (query) => query.where('outcome', 'not in', NOT_REFUSED))
    .where((entry) => entry.and(words.map((word) => entry(text, 'ilike', containing(word)))))
    .orderBy('auditEntries.id', 'desc');
}

type Row = Awaited<ReturnType<ReturnType<typeof matchingEntries>['executeTakeFirstOrThrow']>>;

const present = (row: Row): AuditEntry => ({
  Id: row.id,
  Time: row.at.getTime(),
  Email: row.email,
  Organisation: row.organisation ?? '',
  Address: row.address,
  Action: row.action,
  Outcome: row.outcome,
  Target: row.target,
  Details: row.details,
});

const CSV_COLUMNS = ['Email', 'Organisation', 'Address', 'Action', 'Outcome', 'Target', 'Details'] as const;
const CSV_BATCH = 1000;

/** In batches, so that a long log costs little memory and never holds a connection. */
async function* csvOf(db: Db, filter: Filter) {
  yield csvFile([['Time', ...CSV_COLUMNS]]);
  const newest = matchingEntries(db, filter).limit(CSV_BATCH);
  let rows = await newest.execute();
  for (let last = rows.at(-1); last; last = rows.at(-1)) {
    yield csvLines(
      rows
        .map(present)
        .map((entry) => [new Date(entry.Time).toISOString(), ...CSV_COLUMNS.map((column) => entry[column])]),
    );
    rows = await newest.where('auditEntries.id', '<', last.id).execute();
  }
}

export const audit: Feature = {
  jobs: [pruneAudit],
  routes: [
    handle(listAudit, async ({ db }, call) => {
      const { rows, pagination } = await pageOf(matchingEntries(db, call), call.input);
      return { Entries: rows.map(present), pagination };
    }),

    handleRaw(exportAudit, async ({ db, now }, call, reply) => {
      const day = now().toISOString().slice(0, 10);
      reply.type('text/csv; charset=utf-8');
      reply.header('content-disposition', `attachment; filename="audit-${day}.csv"`);
      return Readable.from(csvOf(db, call));
    }),
  ],
};
