import { ApiError } from '../../../contract/errors.ts';
import { readAddressList } from '../../../contract/people/users/address-list.ts';
import * as api from '../../../contract/people/users/endpoints.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Handler } from '../../platform/http/routes.ts';
import type { RateLimit } from '../../platform/rate-limits.ts';
import type { PlatformServices } from '../../platform/services.ts';
import {
  inviteAccounts,
  mailInvite,
  mailInvites,
  type NewInvite,
  renewInvitation,
} from '../auth/invitations.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { grantRanges } from './grants.ts';
import { lockOneChangeable, peopleChanged } from './members.ts';

/** For an organisation, not a manager, who could otherwise invite more managers to go on. */
export const INVITATIONS: RateLimit = { what: 'invitations', count: 2000, seconds: 3600 };

/** So that nobody's mailbox can be filled. */
export const MAILS_TO_ONE: RateLimit = {
  what: 'invitations and codes for this user',
  count: 5,
  seconds: 3600,
};

/** What follows the commit of any call that invites people to the caller's organisation. Gives the call's reply. */
export async function withInvitesSent<Outcome extends { invites: NewInvite[] }>(
  services: PlatformServices,
  actor: Actor,
  { invites, ...outcome }: Outcome,
) {
  if (invites.length > 0) peopleChanged(services, actor.organisationId);
  return { ...outcome, invites: await mailInvites(services, invites, actor.name) };
}

export const inviteUsers: Handler<typeof api.inviteUsers> = async (services, { actor, input }) => {
  assertOwnPlatform(services.config);
  const { organisationId } = actor;
  const { people, rejected } = readAddressList(input.emails.join('\n'));
  if (people.length + rejected.length === 0) throw ApiError.onField('emails', api.NOBODY_CHOSEN);
  if (people.length > api.MAX_USERS_AT_ONCE) throw ApiError.onField('emails', api.TOO_MANY_USERS);
  await services.limiter.spend(INVITATIONS, organisationId, people.length);

  const { invites, skipped } = await services.db.transaction().execute(async (tx) => {
    const roles = { isManager: input.manager, isCreator: input.creator };
    const made = await inviteAccounts(services, tx, {
      people,
      organisationId,
      ...roles,
    });
    const userIds = made.invites.map(({ userId }) => userId);
    await grantRanges(tx, organisationId, userIds, input.ranges);
    return made;
  });
  return withInvitesSent(services, actor, { invites, skippedUsers: skipped, invalidEmails: rejected });
};

export const reinviteUser: Handler<typeof api.reinviteUser> = async (services, { actor, input }) => {
  assertOwnPlatform(services.config);
  const invite = await services.db.transaction().execute(async (tx) => {
    const { userId, email } = await lockOneChangeable(tx, actor, input.userId);
    await services.limiter.spend(MAILS_TO_ONE, email);
    return renewInvitation(services, tx, userId);
  });
  return mailInvite(services, invite, actor.name);
};
