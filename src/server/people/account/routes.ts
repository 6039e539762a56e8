import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/people/auth/account.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { lockWithPassword, setPassword } from '../auth/accounts.ts';
import { currentPasswords, mfaCodes } from '../auth/limits.ts';
import { beginMfa, confirmMfa, removeMfa, replaceRecoveryCodes, spendCode } from '../auth/mfa.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { hashPassword, verifyPassword } from '../auth/password-hash.ts';
import { endOtherSignIns } from '../auth/sessions.ts';
import { peopleChanged } from '../users/members.ts';
import { createApiKey, revoke } from './access.ts';

const wrongPassword = () => ApiError.onField('currentPassword', 'Incorrect password.');

async function changePassword(
  { db, limiter, authenticator }: PlatformServices,
  actor: Actor,
  { currentPassword, password }: { currentPassword: string; password: string },
) {
  const { passwordHash: oldHash } = await db
    .selectFrom('users')
    .select('passwordHash')
    .where('id', '=', actor.userId)
    .executeTakeFirstOrThrow();
  await limiter.countFailures([[currentPasswords, actor.userId]], async () => {
    if (!(await verifyPassword(currentPassword, oldHash))) throw wrongPassword();
  });

  const newHash = await hashPassword(password);
  await db.transaction().execute(async (tx) => {
    if (!(await lockWithPassword(tx, actor.userId, oldHash))) throw wrongPassword();
    await setPassword(tx, actor.userId, newHash);
    await endOtherSignIns(tx, actor);
  });
  authenticator.accessChanged([actor.userId]);
}

/** A key that leaks must not be able to make more keys, or shut its owner out. */
export function assertPerson(actor: Actor) {
  if (actor.viaApiKey) throw new ApiError('forbidden', 'An API key cannot do that. Sign in instead.');
}

function assertMayChangeSecurity(services: PlatformServices, actor: Actor) {
  assertOwnPlatform(services.config);
  assertPerson(actor);
}

/** Runs `change` in the transaction that spends the actor's code. */
function withCode<T>(
  services: PlatformServices,
  actor: Actor,
  code: string,
  change: (tx: Db, userId: string) => Promise<T>,
) {
  assertMayChangeSecurity(services, actor);
  return services.limiter.countFailures([[mfaCodes, actor.userId]], () =>
    services.db.transaction().execute(async (tx) => {
      await spendCode(services, tx, actor.userId, code);
      return change(tx, actor.userId);
    }),
  );
}

export const account: Feature = {
  routes: [
    handle(api.updateOwnName, async (services, { actor, input }) => {
      assertOwnPlatform(services.config);
      await updateRow(services.db, 'users', actor.userId, { name: input.name });
      peopleChanged(services, actor.organisationId, [actor.userId]);
    }),

    handle(api.changePassword, async (services, { actor, input }) => {
      assertMayChangeSecurity(services, actor);
      await changePassword(services, actor, input);
    }),

    handle(api.enableMfa, (services, { actor }) => {
      assertMayChangeSecurity(services, actor);
      return beginMfa(services, actor);
    }),

    handle(api.confirmMfa, (services, { actor, input }) => {
      assertMayChangeSecurity(services, actor);
      return services.db.transaction().execute((tx) => confirmMfa(services, tx, actor.userId, input.code));
    }),

    handle(api.disableMfa, (services, { actor, input }) => withCode(services, actor, input.code, removeMfa)),

    handle(api.renewRecoveryCodes, (services, { actor, input }) =>
      withCode(services, actor, input.code, replaceRecoveryCodes),
    ),

    handle(api.endSignIn, (services, { actor, input }) => {
      assertPerson(actor);
      return revoke(services, actor, 'sign-in', input.id);
    }),

    handle(api.endOtherSignIns, async ({ db, authenticator }, { actor }) => {
      assertPerson(actor);
      await endOtherSignIns(db, actor);
      authenticator.accessChanged([actor.userId]);
    }),

    handle(api.createApiKey, (services, { actor, input }) => {
      assertPerson(actor);
      return createApiKey(services, actor, input);
    }),

    handle(api.revokeApiKey, (services, { actor, input }) => revoke(services, actor, 'API key', input.id)),
  ],
};
