import { sql } from 'kysely';
import { kindOf, type Owner, ownerNotFound } from '../../platform/access/document-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import type { RangeServices } from '../services.ts';

/** Changes take turns on the owner's row, which also keeps them from outliving an owner that is being deleted. */
export async function changeDocuments(
  { db, changes, onDocumentsChanged }: RangeServices,
  owner: Owner,
  apply: (tx: Tx) => Promise<unknown>,
) {
  const kind = kindOf(owner);
  await db.transaction().execute(async (tx) => {
    const lock = sql`select from ${sql.table(kind.table)} where id = ${owner.id} for no key update`;
    if ((await lock.execute(tx)).rows.length === 0) throw ownerNotFound();
    await apply(tx);
  });
  onDocumentsChanged(owner.id);
  changes.publishSoon({ topic: 'documents', id: owner.namedId }, () => kind.audience(db, owner.namedId));
}

/**
 * Gives one owner the documents of another, as rows that name the same stored files. A readme replaces the one
 * that was there, and files are added. With `replace`, all that the receiver had goes first.
 */
export async function copyDocuments(tx: Db, fromId: string, toId: string, options?: { replace: boolean }) {
  // The lock keeps the files named, and so uncollected, until the copies are.
  const rows = await tx
    .selectFrom('documents')
    .selectAll()
    .where('ownerId', '=', fromId)
    .forKeyShare()
    .execute();
  if (options?.replace) await tx.deleteFrom('documents').where('ownerId', '=', toId).execute();
  if (rows.length === 0) return;
  await tx
    .insertInto('documents')
    .values(rows.map((row) => ({ ...row, id: newId('doc'), ownerId: toId })))
    .onConflict((conflict) =>
      conflict
        .columns(['ownerId', 'access'])
        .where('kind', '=', sql.lit('readme'))
        .doUpdateSet((row) => ({ id: row.ref('excluded.id'), fileId: row.ref('excluded.fileId') })),
    )
    .execute();
}
