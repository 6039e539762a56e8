import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/users/endpoints.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Call } from '../../platform/http/routes.ts';
import { mailNow } from '../../platform/mail/mail.ts';
import type { Services } from '../../platform/services.ts';
import { assertAddressProven } from '../auth/accounts.ts';
import { removeMfa } from '../auth/mfa.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { issueResetCode } from '../auth/reset-codes.ts';
import { grantRanges } from '../permissions/grants.ts';
import { placesOf, vacate } from '../teams/departures.ts';
import { MAILS_TO_ONE } from './invite.ts';
import { lockChangeable, lockOneChangeable, peopleChanged } from './members.ts';
import { assertManagerRemains, assertOperatorRemains, changeRoles } from './roles.ts';

export async function updateUser(services: Services, { actor, input }: Call<typeof api.updateUser>) {
  const { userId, isCreator, ranges } = input;
  await changeRoles(services.db, async (tx) => {
    const member = await lockOneChangeable(tx, actor, userId);
    const { name = member.name, isManager = member.isManager } = input;
    if (name !== member.name || isManager !== member.isManager) assertOwnPlatform(services.config);
    if (member.isOperator && !isManager)
      throw ApiError.onField('isManager', 'An operator is always a manager', 'conflict');
    if (isManager && !member.isManager) assertAddressProven(member, 'isManager');

    await tx.updateTable('users').set({ name }).where('id', '=', userId).execute();
    await tx.updateTable('memberships').set({ isManager, isCreator }).where('userId', '=', userId).execute();
    if (member.isManager && !isManager) await assertManagerRemains(tx, actor.organisationId);
    if (!ranges) return;
    await tx.deleteFrom('rangePermissions').where('userId', '=', userId).execute();
    await grantRanges(tx, actor.organisationId, [userId], ranges);
  });
  peopleChanged(services, actor.organisationId, [userId]);
  return {};
}

export async function removeUsers(services: Services, { actor, input }: Call<typeof api.removeUsers>) {
  const places = await changeRoles(services.db, async (tx) => {
    const members = await lockChangeable(tx, actor, input.userIds);
    const held = await placesOf(tx, input.userIds);
    await tx.deleteFrom('users').where('id', '=', anyOf(input.userIds)).execute();
    if (members.some(({ isManager }) => isManager)) await assertManagerRemains(tx, actor.organisationId);
    if (members.some(({ isOperator }) => isOperator)) await assertOperatorRemains(tx);
    return held;
  });
  peopleChanged(services, actor.organisationId, input.userIds);
  await vacate(services, places);
  return {};
}

/** One's own password and MFA change in Settings, which asks for proof that a stolen sign-in does not have. */
function assertResettable(services: Services, { actor, input }: Call<typeof api.resetUserMfa>) {
  assertOwnPlatform(services.config);
  if (input.userId === actor.userId)
    throw new ApiError('forbidden', 'Change your own password and MFA in Settings');
}

export async function resetUserPassword(services: Services, call: Call<typeof api.resetUserPassword>) {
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
}

export async function resetUserMfa(services: Services, call: Call<typeof api.resetUserMfa>) {
  assertResettable(services, call);
  await services.db.transaction().execute(async (tx) => {
    const { userId } = await lockOneChangeable(tx, call.actor, call.input.userId);
    await removeMfa(tx, userId);
  });
  peopleChanged(services, call.actor.organisationId, [call.input.userId]);
  return {};
}
