import type { IDToken } from 'openid-client';
import { email as emailField } from '../../../contract/people/auth/endpoints.ts';
import type { Config } from '../../platform/config.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { insertAccounts } from '../auth/accounts.ts';
import { removeMfa } from '../auth/mfa.ts';
import { displayName } from '../auth/parent-platform.ts';
import { endAllAccess } from '../auth/sessions.ts';
import { SsoError } from './provider.ts';

/** What the provider says of someone, as far as we believe it. */
export function personOf(config: Config, claims: IDToken) {
  // Cognito sends the word as a string.
  const said = claims.email_verified;
  const verified = said === undefined ? config.oidcTrustEmail === 'on' : said === true || said === 'true';
  const groups: unknown[] = [claims[config.oidcGroupsClaim]].flat();
  return {
    issuer: claims.iss,
    subject: claims.sub,
    email: verified ? emailField.safeParse(claims.email).data : undefined,
    name: displayName(claims.name),
    /** Unknown unless a group is set, and then the provider decides. */
    isManager: config.parentManagerGroup ? groups.includes(config.parentManagerGroup) : undefined,
  };
}

type Person = ReturnType<typeof personOf>;

async function createFor(config: Config, tx: Db, { name, isManager }: Person, email: string) {
  if (config.oidcNewUsers === 'off' && !isManager) throw new SsoError('unlicensed');
  const first = await tx
    .selectFrom('organisations')
    .select('id')
    .where('id', '<>', PUBLIC_ORGANISATION)
    .orderBy('createdAt')
    .limit(1)
    .executeTakeFirstOrThrow(() => new SsoError('unlicensed'));
  const [created] = await insertAccounts(tx, [{ email, name }], { organisationId: first.id });
  if (!created) throw new SsoError('expired');
  return created.userId;
}

/** A temporary password has done its job. One chosen by whoever merely typed this address may be a squatter's. */
async function dropOthersAccess(services: PlatformServices, tx: Db, userId: string) {
  await updateRow(tx, 'users', userId, {
    passwordHash: null,
    passwordExpiresAt: null,
    isPending: false,
    isEmailUnproven: false,
  });
  await removeMfa(tx, userId);
  await endAllAccess(services, tx, userId);
}

/** The first sign-in finds the account by its address. From then on only the provider's subject counts. */
async function link(services: PlatformServices, tx: Db, person: Person) {
  const { config } = services;
  const { issuer, subject, email } = person;
  if (!email) throw new SsoError('unverified');
  const user = await tx
    .selectFrom('users')
    .select(['id', 'isPending', 'isEmailUnproven'])
    .where('email', '=', email)
    .forNoKeyUpdate()
    .executeTakeFirst();
  const userId = user?.id ?? (await createFor(config, tx, person, email));

  const linked = await tx
    .insertInto('identities')
    .values({ issuer, subject, userId })
    .onConflict((conflict) => conflict.doNothing())
    .returning('userId')
    .executeTakeFirst();
  // The provider has given the address to somebody new, who must not inherit the account.
  if (!linked) throw new SsoError('unlicensed');

  const accessLost = Boolean(user?.isPending || user?.isEmailUnproven);
  if (accessLost) await dropOthersAccess(services, tx, userId);
  return { userId, accessLost };
}

export async function accountOf(services: PlatformServices, tx: Db, person: Person) {
  const known = await tx
    .selectFrom('identities')
    .select('userId')
    .where('issuer', '=', person.issuer)
    .where('subject', '=', person.subject)
    .executeTakeFirst();
  return known ? { ...known, accessLost: false } : link(services, tx, person);
}

/** A parent platform owns names, addresses and who manages. Returns whether the role changed. */
export async function followParent(
  tx: Db,
  userId: string,
  { name, email, isManager }: Person,
  vouchedAt: Date,
) {
  await updateRow(tx, 'users', userId, { name, vouchedAt });
  if (email) {
    const holder = tx.selectFrom('users as holder').select('holder.id').where('holder.email', '=', email);
    await tx
      .updateTable('users')
      .set({ email })
      .where('id', '=', userId)
      .where((where) => where.not(where.exists(holder)))
      .execute();
  }
  if (isManager === undefined) return false;
  const changed = await tx
    .updateTable('memberships')
    .set({ isManager })
    .where('userId', '=', userId)
    .where('isManager', '!=', isManager)
    .where(
      'userId',
      'in',
      tx.selectFrom('users').select('id').where('id', '=', userId).where('isOperator', '=', false),
    )
    .returning('userId')
    .execute();
  return changed.length > 0;
}
