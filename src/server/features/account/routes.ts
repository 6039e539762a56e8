import * as api from '../../../contract/auth/account.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Actor } from '../../access/actor.ts';
import type { Db } from '../../platform/database/database.ts';
import { clearSessionCookie } from '../../platform/http/credentials.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { mfaCodes } from '../auth/limits.ts';
import { beginMfa, confirmMfa, removeMfa, replaceRecoveryCodes, spendCode } from '../auth/mfa.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { endOtherSignIns } from '../auth/sessions.ts';
import { peopleChanged } from '../users/members.ts';
import { createApiKey, listAccess, revoke } from './access.ts';
import { deleteAccount, deleteOrganisation, previewDeletion } from './deletion.ts';
import { changePassword } from './password.ts';

/** A key that leaks must not be able to make more keys, or shut its owner out. */
function assertPerson(actor: Actor) {
  if (actor.viaApiKey) throw new ApiError('forbidden', 'An API key cannot do that. Sign in instead.');
}

function assertMayChangeSecurity(services: Services, actor: Actor) {
  assertOwnPlatform(services.config);
  assertPerson(actor);
}

/** Runs `change` in the transaction that spends the actor's code. */
function withCode<T>(
  services: Services,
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
  jobs: [deleteOrganisation],
  routes: [
    handle(api.getAccount, async (services, { actor }) => {
      const { db } = services;
      const user = await db
        .selectFrom('users')
        .select(['passwordHash', 'isMfaEnabled'])
        .where('id', '=', actor.userId)
        .executeTakeFirstOrThrow();
      const codes = await db
        .selectFrom('recoveryCodes')
        .select('userId')
        .where('userId', '=', actor.userId)
        .execute();
      return {
        HasPassword: user.passwordHash !== null,
        isMFAEnabled: user.isMfaEnabled,
        RecoveryCodesLeft: codes.length,
        ...(await listAccess(services, actor)),
        Deletion: await previewDeletion(db, actor, services.now()),
      };
    }),

    handle(api.updateOwnName, async (services, { actor, input }) => {
      assertOwnPlatform(services.config);
      await services.db
        .updateTable('users')
        .set({ name: input.name })
        .where('id', '=', actor.userId)
        .execute();
      peopleChanged(services, actor.organisationId, [actor.userId]);
      return {};
    }),

    handle(api.changePassword, async (services, { actor, input }) => {
      assertMayChangeSecurity(services, actor);
      await changePassword(services, actor, input);
      return {};
    }),

    handle(api.enableMfa, (services, { actor }) => {
      assertMayChangeSecurity(services, actor);
      return beginMfa(services, actor);
    }),

    handle(api.confirmMfa, (services, { actor, input }) => {
      assertMayChangeSecurity(services, actor);
      return services.db.transaction().execute((tx) => confirmMfa(services, tx, actor.userId, input.code));
    }),

    handle(api.disableMfa, async (services, { actor, input }) => {
      await withCode(services, actor, input.code, removeMfa);
      return {};
    }),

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
      return {};
    }),

    handle(api.createApiKey, (services, { actor, input }) => {
      assertPerson(actor);
      return createApiKey(services, actor, input);
    }),

    handle(api.revokeApiKey, (services, { actor, input }) => revoke(services, actor, 'API key', input.id)),

    handle(api.deleteAccount, async (services, { actor, input }, reply) => {
      assertPerson(actor);
      await deleteAccount(services, actor, input.withOrganisation);
      clearSessionCookie(services.config, reply);
      return {};
    }),
  ],
};
