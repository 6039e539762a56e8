import { describe, expect, test } from 'vitest';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { getUserInfo } from '../../../contract/people/auth/endpoints.ts';
import * as api from '../../../contract/people/users/endpoints.ts';
import { getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { INVITATIONS, MAILS_TO_ONE } from './invite.ts';

const server = useTestServer();

const newManager = () => server.addUser({ isManager: true });
const colleagueOf = ({ organisationId }: TestUser, person = {}) =>
  server.addUser({ organisationId, ...person });
const emailsSeenBy = async ({ call }: TestUser, input = {}) =>
  (await call(api.listUsers, input)).users.map(({ email }) => email);

describe('inviting', () => {
  test('names what is not an address, skips who has an account, and lets the rest through', async () => {
    const [manager, stranger] = [await newManager(), await server.addUser()];
    const { VpcId: vpcId } = await blankRange(manager.call, { Name: 'Office' });
    const reply = await manager.call(api.inviteUsers, {
      emails: `Ada Byron <ADA@class.test>; nobody; ada@class.test; ${stranger.email}`,
      creator: true,
      ranges: [{ vpcId }],
    });
    expect(reply).toMatchObject({
      invites: [{ email: 'ada@class.test', temporaryPassword: expect.stringMatching(/.{16}/) }],
      skippedUsers: [stranger.email],
      invalidEmails: ['nobody'],
    });
    expect(await manager.call(api.getUser, { userId: reply.invites[0]!.userId })).toMatchObject({
      name: 'Ada Byron',
      isPending: true,
      isCreator: true,
      isManager: false,
      labCount: 1,
      ranges: [{ vpcId, name: 'Office', permission: 'view' }],
    });
    await expect(stranger.call(getRange, { vpcId })).rejects.toMatchObject({ code: 'range_not_found' });
  });

  test("invites nobody when a range is another organisation's", async () => {
    const [manager, other] = [await newManager(), await newManager()];
    const { VpcId: vpcId } = await blankRange(other.call);
    await expect(
      manager.call(api.inviteUsers, { emails: ['spy@class.test'], ranges: [{ vpcId }] }),
    ).rejects.toMatchObject({ code: 'range_not_found' });
    expect(await emailsSeenBy(manager)).toEqual([manager.email]);
  });

  test('refuses an empty list and one that is too long', async () => {
    const { call } = await newManager();
    await expect(call(api.inviteUsers, { emails: ' ;\n' })).rejects.toThrow('Please add users to proceed.');
    const emails = Array.from({ length: 1001 }, (_, index) => `crowd${index}@class.test`);
    await expect(call(api.inviteUsers, { emails })).rejects.toThrow('Add at most 1000 users at a time');
  });

  test('is limited for the organisation, whichever manager asks', async () => {
    const manager = await newManager();
    await server.services.limiter.spend(INVITATIONS, manager.organisationId, INVITATIONS.count - 1);
    await manager.call(api.inviteUsers, { emails: ['last@class.test'] });
    const second = await colleagueOf(manager, { isManager: true });
    const emails = ['over@class.test'];
    await expect(second.call(api.inviteUsers, { emails })).rejects.toMatchObject({ code: 'rate_limited' });
    expect((await (await newManager()).call(api.inviteUsers, { emails })).invites).toHaveLength(1);
  });

  test('sends a new password each time, a few times an hour', async () => {
    const { call } = await newManager();
    const [first] = (await call(api.inviteUsers, { emails: ['again@class.test'] })).invites;
    const passwords = new Set([first!.temporaryPassword]);
    for (let sent = 0; sent < MAILS_TO_ONE.count; sent += 1)
      passwords.add((await call(api.reinviteUser, first!)).temporaryPassword);
    expect(passwords.size).toBe(MAILS_TO_ONE.count + 1);
    await expect(call(api.reinviteUser, first!)).rejects.toMatchObject({ code: 'rate_limited' });
  });
});

test('the list is searched as plain text, parted by role, and paged by name', async () => {
  const manager = await newManager();
  await manager.call(api.inviteUsers, {
    emails: 'carol <c@list.test>, Bob <b_b@list.test>, ada <bab@list.test>',
  });
  expect(await emailsSeenBy(manager, { role: 'manager' })).toEqual([manager.email]);
  expect(await emailsSeenBy(manager, { search: 'B_B' })).toEqual(['b_b@list.test']);
  expect(await manager.call(api.listUsers, { role: 'user', pageSize: 2, page: 2 })).toMatchObject({
    users: [{ name: 'carol' }],
    pagination: { total: 3, totalPages: 2 },
  });
});

test('an edit applies to a sign-in that is already open, and keeps what it does not name', async () => {
  const manager = await newManager();
  const { userId, call } = await colleagueOf(manager);
  const [{ VpcId: first }, { VpcId: second }] = [
    await blankRange(manager.call),
    await blankRange(manager.call),
  ];
  expect((await call(getUserInfo, {})).abilities.canLaunchRanges).toBe(false);

  await manager.call(api.updateUser, { userId, isCreator: true, ranges: [{ vpcId: first }] });
  await manager.call(api.updateUser, { userId, ranges: [{ vpcId: second, permission: 'edit' }] });
  await manager.call(api.updateUser, { userId, name: 'Renamed' });
  expect(await call(getUserInfo, {})).toMatchObject({
    Profile: { Name: 'Renamed', labs: [second] },
    abilities: { canLaunchRanges: true },
  });
  await expect(call(getRange, { vpcId: first })).rejects.toMatchObject({ code: 'range_not_found' });
  expect((await call(getRange, { vpcId: second })).abilities.canEdit).toBe(true);
});

test('a removed user is signed out, and the range that they launched stays', async () => {
  const manager = await newManager();
  const creator = await colleagueOf(manager, { isCreator: true });
  const { VpcId: vpcId } = await blankRange(creator.call);
  await manager.call(api.removeUsers, { userIds: [creator.userId] });
  await expect(creator.call(getUserInfo, {})).rejects.toMatchObject({ code: 'unauthenticated' });
  expect((await manager.call(getRange, { vpcId })).State).toBe('Running');
});

test('a manager can turn MFA off for a member, but not for themselves', async () => {
  const manager = await newManager();
  const { userId } = await colleagueOf(manager);
  await server.services.db
    .updateTable('users')
    .set({ totpSecret: 'sealed' })
    .where('id', '=', userId)
    .execute();
  expect((await manager.call(api.getUser, { userId })).isMFAEnabled).toBe(true);
  await manager.call(api.resetUserMfa, { userId });
  expect((await manager.call(api.getUser, { userId })).isMFAEnabled).toBe(false);
  for (const endpoint of [api.resetUserMfa, api.resetUserPassword])
    await expect(manager.call(endpoint, { userId: manager.userId })).rejects.toMatchObject({
      code: 'forbidden',
    });
});

describe("an operator's account", () => {
  const changes = [
    api.updateUser,
    api.removeUsers,
    api.reinviteUser,
    api.resetUserPassword,
    api.resetUserMfa,
  ];

  test.each(changes)('is closed to a manager at $path', async (endpoint) => {
    const manager = await newManager();
    const { userId } = await colleagueOf(manager, { isManager: true, isOperator: true });
    const bystander = await colleagueOf(manager);
    const input = { userId, userIds: [bystander.userId, userId], name: 'Taken' };
    await expect(manager.call(endpoint, input)).rejects.toMatchObject({ code: 'forbidden' });
    expect(await manager.call(api.getUser, { userId })).toMatchObject({ name: userId, canChange: false });
    expect(await emailsSeenBy(manager)).toHaveLength(3);
  });

  test('is open to another operator, and stays a manager', async () => {
    const operator = await server.addUser({ isManager: true, isOperator: true });
    const { userId } = await colleagueOf(operator, { isManager: true, isOperator: true });
    expect((await operator.call(api.resetUserPassword, { userId })).code).toMatch(/^\d{8}$/);
    await expect(operator.call(api.updateUser, { userId, isManager: false })).rejects.toThrow(
      'always a manager',
    );
  });
});

describe('the last manager', () => {
  test('can be neither removed nor demoted, and one who was only invited does not count', async () => {
    const { userId, call } = await newManager();
    await call(api.inviteUsers, { emails: ['heir@class.test'], manager: true });
    await expect(call(api.removeUsers, { userIds: [userId] })).rejects.toThrow('The last manager');
    await expect(call(api.updateUser, { userId, isManager: false })).rejects.toThrow('The last manager');
    expect((await call(api.getUser, { userId })).isManager).toBe(true);
  });

  test('remains when all step down at the same moment', async () => {
    const first = await newManager();
    const managers = [first];
    while (managers.length < 5) managers.push(await colleagueOf(first, { isManager: true }));
    const results = await Promise.allSettled(
      managers.map(({ call, userId }) => call(api.updateUser, { userId, isManager: false })),
    );
    expect(results.filter(({ status }) => status === 'rejected')).toHaveLength(1);
  });
});
