// The rules of VPN configs and tunnels. Real clients are in `test/conformance/local/ways-in.test.ts`.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { dumpOf, outcomeOf } from '../../../../test/support/accounts.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { openSshTunnel, openTunnel } from '../../../contract/connect/tunnels.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { updateRange } from '../../../contract/library/templates/endpoints.ts';
import { removeUsers } from '../../../contract/people/users/endpoints.ts';
import { addPermissions, removePermission } from '../../../contract/people/users/permissions.ts';
import { getRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { saveRangeSettings } from '../../../contract/ranges/lifecycle/settings.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import * as api from '../../../contract/ranges/vpn/endpoints.ts';
import { vpnSpec } from '../../../contract/ranges/vpn/spec.ts';
import { endAllAccess } from '../../people/auth/sessions.ts';
import { autoOff } from '../lifecycle/settings.ts';
import { heldRangeIds } from '../model/activity.ts';
import { vpnUpkeep } from './upkeep.ts';

const server = useTestServer();

function vpnOf(vpcId: string) {
  const served = () => server.provider.ranges.get(vpcId)!.vpn;
  return {
    served,
    admitted: () => served()?.clients.map(({ id }) => id) ?? [],
    list: ({ call }: TestUser) => call(api.listVpnConfigs, { vpcId }),
    create: async (
      { call }: TestUser,
      certAccess: 'user' | 'admin' = 'user',
      certType: 'UNIX' | 'WINDOWS' = 'UNIX',
    ) =>
      (await call(api.createVpnConfig, { vpcId, custName: 'Laptop\nup /bin/sh', certAccess, certType })).UUID,
    download: async ({ call }: TestUser, UUID: string) =>
      atob((await call(api.downloadVpnConfig, { vpcId, UUID })).config),
    revoke: ({ call }: TestUser, UUID: string) => call(api.revokeVpnConfig, { vpcId, UUID }),
    connect: (clientId: string) => {
      const session = {
        clientId,
        from: '192.0.2.7',
        since: new Date().toISOString(),
        bytesReceived: 1,
        bytesSent: 2,
      };
      server.provider.ranges.get(vpcId)!.vpnSessions = [session];
    },
  };
}

async function setUp() {
  const manager = await server.addUser({ isManager: true });
  const range = await blankRange(manager.call);
  const vpcId = range.VpcId;
  const grant = ({ userId }: TestUser, permission: 'limited' | 'view' | 'edit') =>
    manager.call(addPermissions, { vpcId, userIds: [userId], permission });
  async function person(permission: 'limited' | 'view' | 'edit') {
    const user = await server.addUser({ organisationId: manager.organisationId });
    await grant(user, permission);
    return user;
  }
  return { manager, range, vpcId, grant, person, ...vpnOf(vpcId) };
}

const certificateIn = (file: string, tag: string) =>
  new X509Certificate(
    file.slice(file.indexOf(`<${tag}>`) + tag.length + 2, file.indexOf(`</${tag}>`)).trim(),
  );

test("a config is signed by its own range, holds no user's text, and is sealed at rest", async () => {
  const [ours, theirs] = [await setUp(), await setUp()];
  expect(ours.served()).toBeUndefined();
  const linux = await ours.download(ours.manager, await ours.create(ours.manager));
  const windows = await theirs.download(
    theirs.manager,
    await theirs.create(theirs.manager, 'admin', 'WINDOWS'),
  );

  const signedBy = (file: string) => certificateIn(linux, 'cert').verify(certificateIn(file, 'ca').publicKey);
  expect([signedBy(linux), signedBy(windows)]).toEqual([true, false]);
  expect([linux.includes('\r'), /[^\r]\n/.test(windows), linux.includes('/bin/sh')]).toEqual([
    false,
    false,
    false,
  ]);
  const { port, keys } = vpnSpec.parse(ours.served());
  expect(linux).toContain(`remote vpn.example.test ${port}\n`);
  expect(theirs.served()!.port).not.toBe(port);
  expect(linux).not.toContain(keys.key);
  expect(await dumpOf(server)).not.toMatch(/BEGIN (PRIVATE|OpenVPN)/);
});

test('each user has a limit, also when asking at once, and revoking makes room', async () => {
  const { manager, person, create, revoke, served } = await setUp();
  const outcomes = await Promise.all(Array.from({ length: 6 }, () => outcomeOf(create(manager))));
  expect(outcomes.toSorted()).toEqual(['ok', 'ok', 'ok', 'ok', 'vpn_limit', 'vpn_limit']);
  await create(await person('limited'));
  await revoke(manager, served()!.clients[1]!.id);
  await create(manager);
  expect(
    served()!
      .clients.map(({ address }) => address)
      .toSorted(),
  ).toEqual([2, 3, 4, 5, 6].map((slot) => `172.19.253.${slot}`));
});

test("editors see and revoke everyone's configs, others their own, and only an owner downloads", async () => {
  const { vpcId, person, create, list, download, revoke, connect, admitted } = await setUp();
  const [limited, viewer, editor] = [await person('limited'), await person('view'), await person('edit')];
  for (const user of [limited, viewer]) expect(await outcomeOf(create(user, 'admin'))).toBe('forbidden');
  const [students, editors] = [await create(limited), await create(editor, 'admin')];
  connect(editors);

  expect((await list(editor)).VPNConfigs).toMatchObject([
    { UUID: students, Access: 'user', Owner: { Email: limited.email } },
    { UUID: editors, Access: 'admin', IpAddress: '172.19.254.2', Connection: { From: '192.0.2.7' } },
  ]);
  expect((await list(limited)).VPNConfigs.map(({ UUID, Connection }) => [UUID, Connection])).toEqual([
    [students, undefined],
  ]);
  expect((await list(viewer)).VPNConfigs).toEqual([]);
  expect((await editor.call(getRange, { vpcId })).VPNConfigs).toMatchObject([{ UUID: editors }]);

  const elsewhere = await setUp();
  const tries = [
    download(limited, editors),
    download(editor, students),
    revoke(viewer, students),
    elsewhere.revoke(elsewhere.manager, students),
  ];
  expect(new Set(await Promise.all(tries.map(outcomeOf)))).toEqual(new Set(['not_found']));
  await revoke(editor, students);
  expect(admitted()).toEqual([editors]);
});

test("a config works only while its owner's permission does, and ends with the account", async () => {
  const { manager, vpcId, person, grant, create, list, download, admitted, served } = await setUp();
  const [user, other] = [await person('edit'), await person('limited')];
  const [admin, attacker] = [await create(user, 'admin'), await create(user)];

  await grant(user, 'view');
  await expect.poll(admitted).toEqual([attacker]);
  expect(await outcomeOf(download(user, admin))).toBe('forbidden');
  await manager.call(removePermission, { vpcId, userId: user.userId });
  await expect.poll(served).toBeUndefined();
  expect((await list(manager)).VPNConfigs).toMatchObject([{ Suspended: true }, { Suspended: true }]);
  await grant(user, 'edit');
  await expect.poll(admitted).toEqual([admin, attacker]);

  const others = await create(other);
  await manager.call(removeUsers, { userIds: [user.userId] });
  await expect.poll(admitted).toEqual([others]);
  await endAllAccess(server.services, server.services.db, other.userId);
  server.services.authenticator.accessChanged([other.userId]);
  await expect.poll(served).toBeUndefined();
  expect((await list(manager)).VPNConfigs).toEqual([]);
});

test('a server that does not start costs the range nothing, says why to editors, and is tried again', async () => {
  const { manager, range, person, create, list, admitted } = await setUp();
  const limited = await person('limited');
  server.provider.before = ({ verb }) => verb === 'ensureVpn' && Promise.reject(new Error('Address in use'));
  const id = await create(limited).finally(() => (server.provider.before = undefined));
  expect((await range.read()).State).toBe('Running');
  expect((await list(manager)).Unavailable).toBe('Address in use');
  expect((await list(limited)).Unavailable).toContain('editors can see why');

  await vpnUpkeep.run(server.services, {});
  await expect.poll(async () => (await list(manager)).Unavailable).toBeUndefined();
  expect(admitted()).toEqual([id]);
});

test('a client holds off auto-off, a config alone does not, and the VPN is off with the admin box', async () => {
  const { manager, range, vpcId, create, connect, list, served } = await setUp();
  await finished(manager.call, manager.call(saveRangeSettings, { VpcId: vpcId, AutoOff: 2 }));
  connect(await create(manager));
  async function stateHoursLater() {
    server.advanceClock(3 * 3_600_000);
    await autoOff.run(server.services, {});
    return (await range.read()).State;
  }
  expect(await stateHoursLater()).toBe('Running');
  server.provider.ranges.get(vpcId)!.vpnSessions = [];
  expect(await stateHoursLater()).toMatch(/^Stop/);

  await expect.poll(served).toBeUndefined();
  expect((await list(manager)).Unavailable).toContain('The Admin Box is off');
  await expect.poll(async () => (await range.read()).State).toBe('Stopped');
  await finished(manager.call, manager.call(setPower, { VpcId: vpcId, Power: 'on' }));
  await expect.poll(served).toBeDefined();
});

test('configs survive Update Range, and do not travel with a template', async () => {
  const { manager, range, vpcId, create } = await setUp();
  await range.add();
  await create(manager);
  const templateId = await templateOf(manager.call, vpcId);
  const { VpcId } = await rangeFrom(manager.call, templateId);
  const copy = vpnOf(VpcId);
  expect((await copy.list(manager)).VPNConfigs).toEqual([]);

  const id = await copy.create(manager);
  const file = await copy.download(manager, id);
  await finished(manager.call, manager.call(updateRange, { VpcId }));
  await expect.poll(copy.admitted).toEqual([id]);
  expect(await copy.download(manager, id)).toBe(file);
});

describe('a tunnel', () => {
  const socketTo = ({ url }: { url: string }, { token }: TestUser) => {
    const socket = new WebSocket(server.url + url, { headers: { authorization: `Bearer ${token}` } });
    onTestFinished(() => socket.terminate());
    return socket;
  };

  test('leads a Limited user to Attacker systems only', async () => {
    const { range, vpcId, person } = await setUp();
    const [limited, input] = [await person('limited'), { VpcId: vpcId, InstanceId: await range.add() }];
    for (const request of [toRequest(openTunnel, { ...input, Port: 22 }), toRequest(openSshTunnel, input)])
      await expect(once(socketTo(request, limited), 'open')).rejects.toThrow('404');
  });

  test("is no way around a desktop's limits on copying", async () => {
    const { manager, range, vpcId, person } = await setUp();
    const [limited, input] = [
      await person('limited'),
      { VpcId: vpcId, InstanceId: await range.add({ Attacker: true }) },
    ];
    await manager.call(saveCredentials, {
      ...input,
      Console: { Protocol: 'RDP', Username: 'user', DisableCopy: true },
    });
    for (const request of [
      toRequest(openTunnel, { ...input, Port: 3389 }),
      toRequest(openSshTunnel, input),
    ]) {
      const [message] = await once(socketTo(request, limited), 'message');
      expect(JSON.parse(message)).toMatchObject({ type: 'error', code: 'forbidden' });
    }
  });

  test('makes each end wait for the other, holds the range on, and closes with access', async () => {
    const { manager, range, vpcId, person } = await setUp();
    const [limited, InstanceId] = [await person('limited'), await range.add({ Attacker: true })];
    const [chunk, FLOOD] = [Buffer.alloc(2 ** 16), 2 ** 11];
    let [given, taken] = [0, 0];
    // A system that has 128 MB to say, and takes one write.
    const system = new Duplex({
      read() {
        if (given++ < FLOOD) this.push(chunk);
      },
      write: () => void (taken += 1),
    });
    vi.spyOn(server.provider, 'dial').mockResolvedValueOnce(system);
    const socket = socketTo(toRequest(openTunnel, { VpcId: vpcId, InstanceId, Port: 80 }), limited);
    await once(socket, 'open');
    socket.pause();
    let sent = 0;
    const flood = () => sent++ < FLOOD && socket.send(chunk, flood);
    flood();

    async function stalled() {
      const before = given + sent;
      await range.read();
      return taken > 0 && given + sent === before;
    }
    await expect.poll(stalled).toBe(true);
    expect(Math.max(given, sent)).toBeLessThan(FLOOD / 2);
    expect(heldRangeIds()).toContain(vpcId);

    await manager.call(removePermission, { vpcId, userId: limited.userId });
    await expect.poll(() => system.destroyed).toBe(true);
    await expect.poll(heldRangeIds).not.toContain(vpcId);
  });
});
