import { afterAll, expect, test } from 'vitest';
import { startParentPlatform } from '../../../../test/support/parent-platform.ts';
import { blankRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import * as api from '../../../contract/people/users/endpoints.ts';
import {
  addPermissions,
  listPermissions,
  searchCandidates,
} from '../../../contract/people/users/permissions.ts';

const parent = await startParentPlatform();
afterAll(parent.stop);
// Nobody signs in here, so the provider is never called.
const server = useTestServer({
  ...parent.settings,
  oidcIssuer: parent.settings.parentUrl,
  oidcClientId: 'unused',
});

const listInDirectory = (name: string, email = `${name}@academy.test`) =>
  parent.users.push({ id: `id/${name}`, displayName: name, userName: email });

test('a manager picks people from the directory, and those who have an account are skipped', async () => {
  const { call } = await server.addUser({ isManager: true });
  const { VpcId: vpcId } = await blankRange(call);
  const stranger = await server.addUser();
  listInDirectory('red-ada');
  listInDirectory('red-taken', stranger.email);
  const search = async () =>
    (await call(api.searchUsers, { search: 'red-' })).users.map(({ userId }) => userId);

  const found = await search();
  const { skippedUsers } = await call(api.addUsers, { userIds: found, creator: true, ranges: [{ vpcId }] });
  expect(skippedUsers).toEqual([found[1]]);
  expect((await call(api.listUsers, { role: 'user' })).users).toMatchObject([
    { name: 'red-ada', email: 'red-ada@academy.test', isCreator: true, isPending: false, labCount: 1 },
  ]);
  expect((await call(api.addUsers, { userIds: await search() })).skippedUsers).toHaveLength(2);
});

test("an editor adds a newcomer to a range, but never another organisation's user", async () => {
  const { call } = await server.addUser({ isCreator: true });
  const { VpcId: vpcId } = await blankRange(call);
  listInDirectory('blue-bob');
  listInDirectory('blue-taken', (await server.addUser()).email);
  const [bob, taken] = (await call(searchCandidates, { vpcId, search: 'blue-' })).users;

  await expect(call(addPermissions, { vpcId, userIds: [taken!.userId] })).rejects.toThrow(
    'could not find user',
  );
  await call(addPermissions, { vpcId, userIds: [bob!.userId], permission: 'limited' });
  expect((await call(listPermissions, { vpcId, search: 'blue' })).users).toMatchObject([
    { email: 'blue-bob@academy.test', permission: 'limited' },
  ]);
});

test('invitations, resets, names and managers belong to the parent platform', async () => {
  const { call, organisationId } = await server.addUser({ isManager: true });
  const { userId } = await server.addUser({ organisationId });
  const refusal = 'managed on the parent platform';
  await expect(call(api.inviteUsers, { emails: ['new@academy.test'] })).rejects.toThrow(refusal);
  await expect(call(api.resetUserPassword, { userId })).rejects.toThrow(refusal);
  await expect(call(api.updateUser, { userId, name: 'Other' })).rejects.toThrow(refusal);
  await expect(call(api.updateUser, { userId, isManager: true })).rejects.toThrow(refusal);
  await call(api.updateUser, { userId, name: userId, isManager: false, isCreator: true });
  expect((await call(api.getUser, { userId })).isCreator).toBe(true);
});
