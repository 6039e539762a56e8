import { ApiError } from '../../../contract/errors.ts';
import { anyOf, type Db, updateRow } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';

/** Where a new account goes, and as what. */
export interface Membership {
  organisationId: string;
  isManager?: boolean;
  isCreator?: boolean;
}

interface NewAccount {
  /** As the contract's `email` gives it: trimmed and in lower case. */
  email: string;
  name?: string;
  passwordHash?: string;
  passwordExpiresAt?: Date;
  isPending?: boolean;
  isOperator?: boolean;
  directoryId?: string;
}

/** Nobody sent this person a password or vouched for them: they typed an address, and chose one. */
const isSelfMade = ({ passwordHash, isPending, isOperator }: NewAccount) =>
  passwordHash !== undefined && !isPending && !isOperator;

/** Creates the accounts whose addresses are free, and returns those. */
export async function insertAccounts(tx: Db, accounts: NewAccount[], membership: Membership) {
  if (accounts.length === 0) return [];
  const created = await tx
    .insertInto('users')
    .values(
      accounts.map((account) => ({
        ...account,
        id: newId('usr'),
        isEmailUnproven: isSelfMade(account),
        name: account.name || account.email.slice(0, account.email.indexOf('@')),
      })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning(['id as userId', 'email'])
    .execute();
  if (created.length === 0) return created;

  const { organisationId, isManager, isCreator } = membership;
  await tx
    .insertInto('memberships')
    .values(created.map(({ userId }) => ({ userId, organisationId, isManager, isCreator })))
    .execute();
  return created;
}

/** An account with a password that its owner chose. Call `hashPassword` before the transaction: it is slow. */
export async function createAccount(
  tx: Db,
  account: Pick<NewAccount, 'email' | 'name' | 'isOperator'> & { passwordHash: string },
  membership: Membership,
  emailField = 'email',
) {
  const [created] = await insertAccounts(tx, [account], membership);
  if (!created)
    throw ApiError.onField(emailField, 'This address has an account. Sign in instead.', 'conflict');
  return created.userId;
}

/** A role is given to an address, and a student may have typed a colleague's into a join link. */
export function assertAddressProven({ isEmailUnproven }: { isEmailUnproven: boolean }, field: string) {
  if (!isEmailUnproven) return;
  throw ApiError.onField(
    field,
    'This account came from a join link, where anyone can type any address. Its owner must first use a reset code.',
    'wrong_state',
  );
}

export const setupRequired = async (db: Db) =>
  !(await db.selectFrom('users').select('id').limit(1).executeTakeFirst());

export const deleteAccounts = (tx: Db, userIds: string[]) =>
  tx.deleteFrom('users').where('id', '=', anyOf(userIds)).execute();

/** Stores a password that the account's owner chose, which also accepts an invitation. */
export async function setPassword(tx: Db, userId: string, passwordHash: string) {
  await updateRow(tx, 'users', userId, { passwordHash, passwordExpiresAt: null, isPending: false });
  await tx.deleteFrom('resetCodes').where('userId', '=', userId).execute();
}

/** Checking a password is slow, and done outside the transaction. This locks the account if it still has that one. */
export const lockWithPassword = (tx: Db, userId: string, passwordHash: string | null) =>
  tx
    .selectFrom('users')
    .select(['isMfaEnabled', 'passwordExpiresAt'])
    .where('id', '=', userId)
    .where('passwordHash', '=', passwordHash)
    .forNoKeyUpdate()
    .executeTakeFirst();
