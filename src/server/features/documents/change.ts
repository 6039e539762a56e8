import { sql } from 'kysely';
import { kindOf, type Owner, ownerNotFound } from '../../access/document-access.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';

/** Changes take turns on the owner's row, which also keeps them from outliving an owner that is being deleted. */
export async function changeDocuments(
  { db, changes, contests }: Services,
  owner: Owner,
  apply: (tx: Tx) => Promise<unknown>,
) {
  const kind = kindOf(owner);
  await db.transaction().execute(async (tx) => {
    const lock = sql`select from ${sql.table(kind.table)} where id = ${owner.id} for no key update`;
    if ((await lock.execute(tx)).rows.length === 0) throw ownerNotFound();
    await apply(tx);
  });
  // An event's tasks list their files.
  contests.invalidate(owner.id);
  changes.publishSoon({ topic: 'documents', id: owner.namedId }, () => kind.audience(db, owner.namedId));
  return {};
}
