import type { Insertable, Updateable } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { newId } from '../../platform/ids.ts';

type Organisation = Tables['organisations'];

export async function insertOrganisation(tx: Db, organisation: Omit<Insertable<Organisation>, 'id'>) {
  const id = newId('org');
  await tx
    .insertInto('organisations')
    .values({ ...organisation, id })
    .execute();
  return id;
}

export const organisationNotFound = () => new ApiError('not_found', 'could not find organisation');

export async function changeOrganisation(tx: Db, id: string, changes: Updateable<Organisation>) {
  // The id keeps the statement whole when nothing else is given.
  const change = tx
    .updateTable('organisations')
    .set({ ...changes, id })
    .where('id', '=', id);
  await change.returning('id').executeTakeFirstOrThrow(organisationNotFound);
}

export const removeOrganisation = (tx: Db, id: string) =>
  tx.deleteFrom('organisations').where('id', '=', id).execute();
