import { expect, test } from 'vitest';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { streamChanges } from '../../../contract/changes.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { endOtherSignIns, updateOwnName } from '../../../contract/people/auth/account.ts';
import { signOut } from '../../../contract/people/auth/endpoints.ts';
import { removeUsers } from '../../../contract/people/users/endpoints.ts';
import * as api from '../../../contract/people/users/permissions.ts';
import { deleteRange, getRange, listRanges, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../../contract/ranges/operations/endpoints.ts';
import { openConsole } from '../../../contract/ranges/systems/endpoints.ts';

const server = useTestServer();

async function classroom() {
  const manager = await server.addUser({ isManager: true });
  const student = await server.addUser({ organisationId: manager.organisationId });
  const range = await blankRange(manager.call);
  return {
    manager,
    student,
    range,
    ids: { vpcId: range.VpcId, userId: student.userId, userIds: [student.userId] },
  };
}

test('a user is found, added, changed and removed', async () => {
  const { manager, student, ids } = await classroom();
  const candidates = async () =>
    (await manager.call(api.searchCandidates, ids)).users.map(({ email }) => email);
  const listed = async (role: 'user' | 'manager') =>
    (await manager.call(api.listPermissions, { ...ids, role })).users;
  expect(await candidates()).toEqual([student.email]);

  await manager.call(api.addPermissions, { ...ids, userIds: [student.userId, student.userId] });
  expect(await candidates()).toEqual([]);
  expect(await listed('user')).toMatchObject([{ email: student.email, permission: 'view' }]);
  expect(await listed('manager')).toMatchObject([{ email: manager.email, permission: 'edit' }]);

  await manager.call(api.updatePermission, { ...ids, permission: 'edit' });
  expect((await student.call(getRange, ids)).abilities.canEdit).toBe(true);

  await manager.call(api.removePermission, ids);
  await expect(student.call(getRange, ids)).rejects.toMatchObject({ code: 'range_not_found' });
  await expect(manager.call(api.updatePermission, { ...ids, permission: 'edit' })).rejects.toThrow(
    'could not find user',
  );
});

test("another organisation's user cannot be added", async () => {
  const { manager, ids } = await classroom();
  const userIds = [ids.userId, (await server.addUser()).userId];
  await expect(manager.call(api.addPermissions, { ...ids, userIds })).rejects.toThrow('could not find user');
  expect((await manager.call(api.listPermissions, { ...ids, role: 'user' })).users).toEqual([]);
});

test('a Limited user gets the Attacker systems and no trace of the others', async () => {
  const { manager, student, range, ids } = await classroom();
  const attacker = await range.add({ Name: 'foothold', Attacker: true });
  const target = await range.system(await range.add({ Name: 'crown-jewels' }));
  await manager.call(api.addPermissions, { ...ids, permission: 'limited' });

  const seen = await student.call(getRange, ids);
  expect(seen.Systems.map(({ InstanceId }) => InstanceId)).toEqual([attacker]);
  for (const hidden of [target.InstanceId, target.Name, `"${target.IpAddress}"`])
    expect(JSON.stringify(seen)).not.toContain(hidden);
  await expect(student.call(openConsole, { VpcId: range.VpcId, ...target })).rejects.toMatchObject({
    code: 'system_not_found',
  });
});

test('an open stream stops telling of a range that is revoked, and ends with the account', async () => {
  const { manager, student, range, ids } = await classroom();
  await manager.call(api.addPermissions, ids);
  async function listen(token: string) {
    const url = server.url + toRequest(streamChanges, {}).url;
    const { body } = await fetch(url, { headers: { authorization: `Bearer ${token}` } });
    const heard = { text: '', ended: Promise.resolve() };
    const collect = new WritableStream({
      write: (chunk) => void (heard.text += Buffer.from(chunk).toString()),
    });
    heard.ended = body!.pipeTo(collect).catch(() => undefined);
    return heard;
  }

  const stream = await listen(student.token);
  await manager.call(setPower, { VpcId: range.VpcId, Power: 'off' });
  await expect.poll(() => stream.text).toContain(range.VpcId);
  await expect.poll(async () => (await range.read()).Pending).toBe(false);

  await manager.call(api.removePermission, ids);
  await expect.poll(() => stream.text).toContain('{"topic":"user"}');
  const managersStream = await listen(manager.token);
  stream.text = '';
  await manager.call(setPower, { VpcId: range.VpcId, Power: 'on' });
  await expect.poll(() => managersStream.text).toContain(range.VpcId);

  await manager.call(removeUsers, ids);
  await stream.ended;
  expect(stream.text).not.toContain(range.VpcId);
});

test("a Limited user's counts, VPN settings and failure tell nothing of the rest of the range", async () => {
  const { manager, student, range, ids } = await classroom();
  const attacker = await range.system(await range.add({ Name: 'foothold', Attacker: true }));
  const { IpAddress } = await range.system(await range.add({ Name: 'crown-jewels' }));
  await manager.call(api.addPermissions, { ...ids, permission: 'limited' });
  const vpnDns = JSON.stringify({ admin: { domains: ['crown-jewels.test'], dnsServers: [IpAddress] } });
  await server.services.db
    .updateTable('ranges')
    .set({ vpnDns, failure: 'No lease for crown-jewels' })
    .where('id', '=', range.VpcId)
    .execute();

  for (const seen of [await student.call(getRange, ids), (await student.call(listRanges, {})).labs[0]]) {
    expect(seen).toMatchObject({ SystemCount: 1, resources: { RAM: { usage: attacker.resources.RAM } } });
    expect(JSON.stringify(seen)).not.toContain('crown-jewels');
  }
  expect(await range.read()).toMatchObject({
    SystemCount: 2,
    Failure: 'No lease for crown-jewels',
    VpnParams: { Admin: { DnsServers: [IpAddress] } },
  });
});

test('having started an operation opens its log to nobody who has lost the range, unless it was the deletion', async () => {
  const { manager, student, range, ids } = await classroom();
  const editor = await server.addUser({ organisationId: manager.organisationId });
  await manager.call(api.addPermissions, {
    ...ids,
    userIds: [student.userId, editor.userId],
    permission: 'edit',
  });
  const stopped = student.call(setPower, { VpcId: range.VpcId, Power: 'off' });
  await finished(student.call, stopped);
  const id = (await stopped).OperationId!;

  await manager.call(api.removePermission, ids);
  await expect(student.call(getOperation, { id })).rejects.toMatchObject({ code: 'not_found' });
  await finished(editor.call, editor.call(deleteRange, ids));
  await expect(student.call(getOperation, { id })).rejects.toMatchObject({ code: 'not_found' });
  expect((await manager.call(getOperation, { id })).OperationId).toBe(id);
});

test("what someone does to their own account has nobody else's connections checked again", async () => {
  const [student, other] = [await server.addUser(), await server.addUser()];
  const checked: string[] = [];
  const stops = [student, other].map(({ userId }) =>
    server.services.authenticator.onAccessChange(userId, () => checked.push(userId)),
  );
  await student.call(updateOwnName, { name: 'Again' });
  await student.call(endOtherSignIns, {});
  await student.call(signOut, {});
  for (const stop of stops) stop();
  expect(checked).toEqual(Array(3).fill(student.userId));
});
