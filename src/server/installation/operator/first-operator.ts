import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { grantHosts, sharedHostIds } from '../../hosts/registry/grants.ts';
import { createAccount, setupRequired } from '../../people/auth/accounts.ts';
import { insertOrganisation } from '../../people/auth/organisations.ts';
import { hashPassword } from '../../people/auth/password-hash.ts';
import type { Db } from '../../platform/database/database.ts';

/** The link's token is this word, sealed. It needs no storage, and is spent once any account exists. */
const SETUP_CLAIM = 'setup';

export const setupLinkOf = (secrets: ExerciseServices['secrets'], url: string) =>
  `${url}/setup#${secrets.seal(SETUP_CLAIM)}`;

export function assertSetupToken({ secrets }: ExerciseServices, token: string) {
  try {
    if (secrets.open(token) === SETUP_CLAIM) return;
  } catch {
    // Refused below, like any other wrong token.
  }
  throw new ApiError(
    'forbidden',
    'This link is not valid. Use the one that the server printed when it started.',
  );
}

export async function createOperator(db: Db, person: { name: string; email: string; password: string }) {
  const passwordHash = await hashPassword(person.password);
  return db.transaction().execute(async (tx) => {
    await sql`lock table users in exclusive mode`.execute(tx);
    if (!(await setupRequired(tx)))
      throw new ApiError('conflict', 'The first account already exists. Sign in instead.');
    const organisationId = await insertOrganisation(tx, { name: 'Tiltyard', product: 'enterprise' });
    await grantHosts(tx, organisationId, { Hosts: await sharedHostIds(tx) });
    const account = { name: person.name, email: person.email, passwordHash, isOperator: true };
    return createAccount(tx, account, { organisationId, isManager: true });
  });
}

/** On a first start: creates the operator from the settings, or else returns the one-time link that does. */
export async function prepareFirstOperator({ db, config, secrets }: ExerciseServices) {
  if (!(await setupRequired(db))) return undefined;
  const { adminEmail: email, adminPassword: password } = config;
  if (!email || !password) return setupLinkOf(secrets, config.url);
  await createOperator(db, { name: email.split('@')[0] ?? email, email, password });
  return undefined;
}
