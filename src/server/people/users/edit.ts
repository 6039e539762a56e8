import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/people/users/endpoints.ts';
import { updateRow } from '../../platform/database/database.ts';
import type { Call, Handler } from '../../platform/http/routes.ts';
import { mailNow } from '../../platform/mail/mail.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { assertAddressProven } from '../auth/accounts.ts';
import { removeMfa } from '../auth/mfa.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { issueResetCode } from '../auth/reset.ts';
import { grantRanges } from './grants.ts';
import { MAILS_TO_ONE } from './invite.ts';
import { lockOneChangeable, peopleChanged } from './members.ts';
import { assertManagerRemains, changeRoles } from './roles.ts';

export const updateUser: Handler<typeof api.updateUser> = async (services, { actor, input }) => {
  const { userId, isCreator, ranges } = input;
  await changeRoles(services.db, async (tx) => {
    const member = await lockOneChangeable(tx, actor, userId);
    const { name = member.name, isManager = member.isManager } = input;
    if (name !== member.name || isManager !== member.isManager) assertOwnPlatform(services.config);
    if (member.isOperator && !isManager)
      throw ApiError.onField('isManager', 'An operator is always a manager', 'conflict');
    if (isManager && !member.isManager) assertAddressProven(member, 'isManager');

    await updateRow(tx, 'users', userId, { name });
    await tx.updateTable('memberships').set({ isManager, isCreator }).where('userId', '=', userId).execute();
    if (member.isManager && !isManager) await assertManagerRemains(tx, actor.organisationId);
    if (!ranges) return;
    await tx.deleteFrom('rangePermissions').where('userId', '=', userId).execute();
    await grantRanges(tx, actor.organisationId, [userId], ranges);
  });
  peopleChanged(services, actor.organisationId, [userId]);
};

/** One's own password and MFA change in Settings, which asks for proof that a stolen sign-in does not have. */
function assertResettable(services: PlatformServices, { actor, input }: Call<typeof api.resetUserMfa>) {
  assertOwnPlatform(services.config);
  if (input.userId === actor.userId)
    throw new ApiError('forbidden', 'Change your own password and MFA in Settings');
}

export const resetUserPassword: Handler<typeof api.resetUserPassword> = async (services, call) => {
  assertResettable(services, call);
  const { code, expiresAt, mail } = await services.db.transaction().execute(async (tx) => {
    const member = await lockOneChangeable(tx, call.actor, call.input.userId);
    if (member.isPending)
      throw new ApiError('wrong_state', 'This user has not signed in yet. Resend their invite instead.');
    await services.limiter.spend(MAILS_TO_ONE, member.email);
    return issueResetCode(services, tx, member);
  });
  const [delivery] = await mailNow(services, [mail]);
  return {
    code: delivery?.sent ? undefined : code,
    mailFailure: delivery?.mailFailure,
    expiresAt: expiresAt.getTime(),
  };
};

export const resetUserMfa: Handler<typeof api.resetUserMfa> = async (services, call) => {
  assertResettable(services, call);
  await services.db.transaction().execute(async (tx) => {
    const { userId } = await lockOneChangeable(tx, call.actor, call.input.userId);
    await removeMfa(tx, userId);
  });
  peopleChanged(services, call.actor.organisationId, [call.input.userId]);
};
