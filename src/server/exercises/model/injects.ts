import { ApiError } from '../../../contract/errors.ts';
import type { InjectAction, InjectInput, InjectList } from '../../../contract/exercises/injects/entities.ts';
import { anyOf, type Db, type Tx, updateRow } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { catalogOf } from '../../ranges/playbooks/catalog.ts';

/** Refuses a save whose author has not seen the last one. */
export async function raiseVersion(
  tx: Tx,
  listId: string,
  column: 'version' | 'injectsVersion',
  seen?: number,
) {
  const { [column]: next } = await tx
    .updateTable('flagLists')
    .set(column, (row) => row(column, '+', 1))
    .where('id', '=', listId)
    .returning(column)
    .executeTakeFirstOrThrow();
  if (seen === undefined || seen === next - 1) return;
  const list = column === 'version' ? 'this list' : 'the injects';
  throw new ApiError('conflict', `Someone else has changed ${list}. Look at their changes, and save again.`);
}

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
  await raiseVersion(tx, listId, 'injectsVersion', version);

  const unclaimed = new Set((await injectRows(tx, listId)).map(({ id }) => id));
  for (const [position, { InjectId, Name, Minute, Announcement, Action }] of injects.entries()) {
    const columns = {
      position,
      name: Name,
      minute: Minute ?? null,
      announcement: Announcement,
      sealedAction: Action ? secrets.seal(JSON.stringify(Action)) : null,
    };
    if (InjectId && unclaimed.delete(InjectId)) await updateRow(tx, 'injects', InjectId, columns);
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

/** Refuses injects whose playbook this organisation lacks. A public scenario has only the built-in ones. */
export async function assertPlaybooksKnown(db: Db, organisationId: string, injects: InjectInput[]) {
  const known = new Set((await catalogOf(db, organisationId).execute()).map(({ id }) => id));
  const stray = injects.find(({ Action }) => Action?.Type === 'playbook' && !known.has(Action.PlaybookId));
  if (!stray) return;
  const lack =
    organisationId === PUBLIC_ORGANISATION ? 'other organisations do not have' : 'is not in the catalog';
  throw new ApiError('invalid_input', `The inject "${stray.Name}" runs a playbook that ${lack}`);
}
