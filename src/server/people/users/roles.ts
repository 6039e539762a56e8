import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/installation/operator/endpoints.ts';
import { type Db, type Tx, updateRow } from '../../platform/database/database.ts';
import type { Handler } from '../../platform/http/routes.ts';
import { assertAddressProven } from '../auth/accounts.ts';
import { peopleChanged } from './members.ts';

/** Changes of role take turns, or two managers could each remove the other and leave nobody. */
export function changeRoles<T>(db: Db, change: (tx: Tx) => Promise<T>) {
  return db.transaction().execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('roles'))`.execute(tx);
    return change(tx);
  });
}

/** Call after a manager was removed or demoted. One who was only invited may never come, and does not count. */
export async function assertManagerRemains(tx: Tx, organisationId: string) {
  await tx
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'memberships.userId')
    .select('id')
    .where('organisationId', '=', organisationId)
    .where('isManager', '=', true)
    .where('isPending', '=', false)
    .limit(1)
    .executeTakeFirstOrThrow(
      () =>
        new ApiError('conflict', 'The last manager cannot be removed. Make someone else a manager first.'),
    );
}

export async function assertOperatorRemains(tx: Tx) {
  await tx
    .selectFrom('users')
    .select('id')
    .where('isOperator', '=', true)
    .executeTakeFirstOrThrow(
      () => new ApiError('conflict', 'The last operator cannot be removed. Name another operator first.'),
    );
}

const accounts = (db: Db) =>
  db.selectFrom('users').innerJoin('memberships', 'memberships.userId', 'users.id');

export async function listOperators(db: Db) {
  const rows = await accounts(db)
    .innerJoin('organisations', 'organisations.id', 'memberships.organisationId')
    .select(['userId', 'users.name', 'email', 'organisations.name as organisation'])
    .where('isOperator', '=', true)
    .orderBy('email')
    .execute();
  return rows.map(({ organisation, ...operator }) => ({ ...operator, Organisation: organisation }));
}

export const setOperator: Handler<typeof api.setOperator> = async (services, { input }) => {
  const { email, isOperator } = input;
  const changed = await changeRoles(services.db, async (tx) => {
    const account = await accounts(tx)
      .select(['userId', 'organisationId', 'isPending', 'isEmailUnproven'])
      .where('email', '=', email)
      .executeTakeFirstOrThrow(() => ApiError.onField('email', 'No account has this address', 'not_found'));
    const { userId, isPending } = account;
    // A manager may know the temporary password, or hold a reset code. Neither may come to open an operator's account.
    if (isOperator && isPending)
      throw ApiError.onField('email', 'This user must accept their invitation first', 'wrong_state');
    if (isOperator) assertAddressProven(account, 'email');

    await updateRow(tx, 'users', userId, { isOperator });
    if (isOperator) {
      await tx.deleteFrom('resetCodes').where('userId', '=', userId).execute();
      await tx.updateTable('memberships').set({ isManager: true }).where('userId', '=', userId).execute();
    }
    await assertOperatorRemains(tx);
    return account;
  });
  peopleChanged(services, changed.organisationId, [changed.userId]);
};
