// Injects belong to a list of flags, and so to an event or a scenario.
import { ApiError } from '../../../contract/errors.ts';
import type { InjectAction, InjectInput, InjectList } from '../../../contract/injects/entities.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';

const injectRows = (db: Db, listId: string) =>
  db.selectFrom('injects').selectAll().where('listId', '=', listId).orderBy('position').execute();

export const openAction = (secrets: Secrets, sealed: string) =>
  JSON.parse(secrets.open(sealed)) as InjectAction;

/** The copies have not fired. */
export async function copyInjects(tx: Tx, from: string, listId: string) {
  const copies = (await injectRows(tx, from)).map((row) => ({
    ...row,
    id: newId('inj'),
    listId,
    firedAt: null,
  }));
  if (copies.length > 0) await tx.insertInto('injects').values(copies).execute();
}

/** The list with its scripts and all that is yet to be announced. Never hand it to a participant. */
export async function readInjects(db: Db, secrets: Secrets, listId: string): Promise<InjectList> {
  const list = await db
    .selectFrom('flagLists')
    .select('injectsVersion')
    .where('id', '=', listId)
    .executeTakeFirst();
  const Injects = (await injectRows(db, listId)).map((row) => ({
    InjectId: row.id,
    Name: row.name,
    Minute: row.minute ?? undefined,
    Announcement: row.announcement,
    Action: row.sealedAction ? openAction(secrets, row.sealedAction) : undefined,
    FiredAt: row.firedAt?.getTime(),
  }));
  return { Injects, InjectsVersion: list?.injectsVersion ?? 0 };
}

/** Replaces the list. An inject that keeps its id does not fire a second time. */
export async function saveInjects(
  tx: Tx,
  secrets: Secrets,
  listId: string,
  { injects, version }: { injects: InjectInput[]; version?: number },
) {
  const list = await tx
    .updateTable('flagLists')
    .set((row) => ({ injectsVersion: row('injectsVersion', '+', 1) }))
    .where('id', '=', listId)
    .returning('injectsVersion')
    .executeTakeFirstOrThrow();
  if (version !== undefined && version !== list.injectsVersion - 1)
    throw new ApiError(
      'conflict',
      'Someone else has changed the injects. Look at their changes, and save again.',
    );

  const unclaimed = new Set((await injectRows(tx, listId)).map(({ id }) => id));
  for (const [position, { InjectId, Name, Minute, Announcement, Action }] of injects.entries()) {
    const columns = {
      position,
      name: Name,
      minute: Minute ?? null,
      announcement: Announcement,
      sealedAction: Action ? secrets.seal(JSON.stringify(Action)) : null,
    };
    if (InjectId && unclaimed.delete(InjectId))
      await tx.updateTable('injects').set(columns).where('id', '=', InjectId).execute();
    else
      await tx
        .insertInto('injects')
        .values({ ...columns, id: newId('inj'), listId })
        .execute();
  }
  await tx
    .deleteFrom('injects')
    .where('id', '=', anyOf([...unclaimed]))
    .execute();
  return readInjects(tx, secrets, listId);
}
