import { z } from 'zod';
import { rangePermission, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, name, nothing, pagination, paging } from '../../fields.ts';
import { invite, mailFailure, person, user, userSummary } from './entities.ts';

export const MAX_USERS_AT_ONCE = 1000;
export const NOBODY_CHOSEN = 'Please add users to proceed.';
export const TOO_MANY_USERS = `Add at most ${MAX_USERS_AT_ONCE} users at a time`;

const access = withAbility('canViewUserManagement');

/** Longer than our own ids, because a search of the parent platform gives ids made from its own. */
export const userIds = z
  .array(z.string().min(1).max(300))
  .min(1, NOBODY_CHOSEN)
  .max(MAX_USERS_AT_ONCE, TOO_MANY_USERS);

const rangeGrants = z.array(z.object({ vpcId: id, permission: rangePermission.default('view') })).max(1000);
export type RangeGrant = z.infer<typeof rangeGrants>[number];

/** Managers and the other users are shown in tables of their own. */
export const role = z.enum(['manager', 'user']).optional().describe('Everyone when absent');

export const listUsers = get('users', {
  summary: "The organisation's members, by name",
  access,
  input: z.object({ ...paging(), role }),
  output: z.object({ users: z.array(userSummary), pagination }),
});

export const getUser = get('users/{userId}', {
  summary: 'A member, with their permissions on ranges',
  access,
  input: z.object({ userId: id }),
  output: user,
});

export const inviteUsers = post('users/invite', {
  summary: 'Invite people by email. What is not an address is named, and the rest go through',
  access,
  input: z.object({
    emails: z
      .preprocess((given: string | string[]) => [given].flat(), z.array(z.string().max(500_000)).max(10_000))
      .describe('Addresses, or text as pasted from a mail client or a spreadsheet'),
    creator: z.boolean().default(false),
    manager: z.boolean().default(false),
    ranges: rangeGrants.default([]),
  }),
  output: z.object({
    invites: z.array(invite),
    skippedUsers: z.array(z.string()).describe('Addresses that already have an account'),
    invalidEmails: z.array(z.string()).describe('What was not an address, as it was written'),
  }),
});

export const searchUsers = get('users/search', {
  summary: 'Find people by name or address: members, or under a parent platform the users of its directory',
  access,
  input: z.object({ search: paging().search }),
  output: z.object({ users: z.array(person) }),
});

export const addUsers = post('users/add', {
  summary: 'Under a parent platform: give accounts to people whom a search found',
  access,
  input: z.object({ userIds, creator: z.boolean().default(false), ranges: rangeGrants.default([]) }),
  output: z.object({ skippedUsers: z.array(z.string()).describe('The ids of those who already have one') }),
});

export const reinviteUser = post('users/reinvite', {
  summary: 'Send an invitation again, with a new temporary password',
  access,
  input: z.object({ userId: id }),
  output: invite,
});

export const updateUser = post('users/update', {
  summary: "Change a member's name, roles or ranges. What is absent stays as it is",
  access,
  input: z.object({
    userId: id,
    name: name('User must have a name').optional(),
    isCreator: z.boolean().optional(),
    isManager: z.boolean().optional(),
    ranges: rangeGrants.optional().describe('Replaces all their permissions'),
  }),
  output: nothing,
});

export const removeUsers = post('users/remove', {
  summary: 'Delete accounts, all or none. The ranges that they launched stay',
  access,
  input: z.object({ userIds }),
  output: nothing,
});

export const resetUserPassword = post('users/resetcode', {
  summary: 'Issue a code with which a member chooses a new password',
  access,
  input: z.object({ userId: id }),
  output: z.object({
    code: z.string().optional().describe('Only if no mail has carried it, and only this once'),
    mailFailure,
    expiresAt: epochMs,
  }),
});

export const resetUserMfa = post('users/resetmfa', {
  summary: 'Turn MFA off for a member who has lost their authenticator and their recovery codes',
  access,
  input: z.object({ userId: id }),
  output: nothing,
});
