import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Problem } from '../../../contract/fields.ts';
import { GIGABYTE } from '../../../contract/units.ts';
import { ownerKinds } from '../../platform/access/document-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';

/** For a query that has joined `captures`. */
export const CAPTURE_BYTES = sql<number>`(
  select coalesce(sum(bytes), 0) from capture_disks join saved_disks on saved_disks.id = saved_disk_id
  where capture_id = captures.id and not borrowed
)`.as('bytes');

/** Every row that can have documents, with its organisation. */
const DOCUMENT_OWNERS = sql.join(
  Object.values(ownerKinds).map(({ table }) => sql`select id, organisation_id from ${sql.table(table)}`),
  sql` union all `,
);

/** What an organisation's snapshots, templates, images and uploaded documents hold. What several name counts once. */
export async function storedBytesOf(db: Db, organisationId: string) {
  const named = db
    .selectFrom('captureDisks')
    .innerJoin('captures', 'captures.id', 'captureDisks.captureId')
    .select('savedDiskId')
    .where('organisationId', '=', organisationId)
    .where('status', '=', 'ready')
    .where('borrowed', '=', false);
  const documents = sql`
    select coalesce(sum(size), 0) from stored_files where id in (
      select file_id from documents join (${DOCUMENT_OWNERS}) as owners on owners.id = owner_id
      where kind = 'file' and organisation_id = ${organisationId}
    )`;
  const { bytes } = await db
    .selectFrom('savedDisks')
    .select(sql<number>`coalesce(sum(bytes), 0) + (${documents})`.as('bytes'))
    .where(
      'id',
      'in',
      named.union(
        db.selectFrom('savedDisks').select('id as savedDiskId').where('pulledBy', '=', organisationId),
      ),
    )
    .executeTakeFirstOrThrow();
  return bytes;
}

/** Why `addedBytes` more would not fit. The lock makes callers take turns, so they cannot overrun together. */
export async function storageProblem(tx: Tx, organisationId: string, addedBytes: number): Promise<Problem> {
  const { storageLimitGb } = await tx
    .selectFrom('organisations')
    .select('storageLimitGb')
    .where('id', '=', organisationId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();
  if (storageLimitGb === null) return undefined;
  if ((await storedBytesOf(tx, organisationId)) + addedBytes <= storageLimitGb * GIGABYTE) return undefined;
  return `That exceeds your organisation's storage limit of ${storageLimitGb} GB. Delete snapshots, templates, images or documents first`;
}

/** Call last in a transaction that gives an owner new files, so that they count. */
export async function assertDocumentsFit(tx: Tx, ownerId: string) {
  const { rows } = await sql<{ organisationId: string }>`
    select organisation_id from (${DOCUMENT_OWNERS}) as owners where id = ${ownerId}
  `.execute(tx);
  const problem = rows[0] && (await storageProblem(tx, rows[0].organisationId, 0));
  if (problem) throw ApiError.onField('file', problem, 'storage_limit');
}
