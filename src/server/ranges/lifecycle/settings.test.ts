import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import ssh2 from 'ssh2';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { checkIn, saveRangeSettings } from '../../../contract/ranges/lifecycle/settings.ts';
import { openTerminal } from '../../../contract/ranges/systems/endpoints.ts';
import { saveSystemInfo, saveSystemSpecs } from '../../../contract/ranges/systems/settings.ts';
import { heldRangeIds } from '../model/activity.ts';
import { autoOff } from './settings.ts';

const MINUTE = 60_000;
const server = useTestServer();

async function rangeWith(settings: object) {
  const user = await server.addUser({ isCreator: true });
  const range = await blankRange(user.call);
  const InstanceId = await range.add({ Attacker: true });
  const save = (input: object) => user.call(saveRangeSettings, { VpcId: range.VpcId, ...input });
  await finished(user.call, save(settings));
  return { ...range, ...user, InstanceId, save, minutes: async () => (await range.read()).Minutes };
}

async function pass(minutes: number) {
  server.advanceClock(minutes * MINUTE);
  await autoOff.run(server.services, {});
}

/** Opens a terminal to a stand-in that has the system's host key and a shell that does nothing. */
async function terminalTo({ VpcId, InstanceId }: { VpcId: string; InstanceId: string }, token: string) {
  const sshd = new ssh2.Server(
    { hostKeys: [server.provider.system(VpcId, InstanceId)!.spec.hostKey] },
    (client) =>
      client
        .on('error', () => {})
        .on('authentication', (attempt) => attempt.accept())
        .on('session', (accept) =>
          accept()
            .on('pty', (agree) => agree())
            .on('shell', (agree) => agree()),
        ),
  );
  await once(sshd.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void sshd.close());
  const { port } = sshd.address() as AddressInfo;
  vi.spyOn(server.provider, 'dial').mockImplementationOnce(async () => connect(port, '127.0.0.1'));

  const { url } = toRequest(openTerminal, { VpcId, InstanceId });
  const socket = new WebSocket(server.url + url, { headers: { authorization: `Bearer ${token}` } });
  expect(String(await once(socket, 'message'))).toContain('ready');
  return socket;
}

test('settings are saved one by one, and checked', async () => {
  const range = await rangeWith({ Name: 'Renamed', Description: 'Why' });
  await finished(range.call, range.save({ Internet: false }));
  expect(await range.read()).toMatchObject({
    Name: 'Renamed',
    Description: 'Why',
    Internet: false,
    AutoOff: 0,
  });
  await expect(range.save({ Name: ' ' })).rejects.toThrow('Range must have a name');
  await expect(range.save({ AutoOff: 3 })).rejects.toThrow('Auto-off must be one of');
});

test('an idle range stops when its time is up, and gets it all again when started', async () => {
  const [range, disabled] = [await rangeWith({ AutoOff: 2 }), await rangeWith({})];
  await pass(110);
  expect(await range.read()).toMatchObject({ State: 'Running', Minutes: 10 });
  await pass(10);
  await expect.poll(async () => (await range.read()).State).toBe('Stopped');
  expect(await range.minutes()).toBeUndefined();
  expect((await disabled.read()).State).toBe('Running');

  await pass(500);
  await finished(range.call, range.call(setPower, { VpcId: range.VpcId, Power: 'on' }));
  expect(await range.minutes()).toBe(120);
});

test("a check-in counts from the last input, never backwards, and only for the caller's range", async () => {
  const [range, other] = [await rangeWith({ AutoOff: 2 }), await rangeWith({ AutoOff: 2 })];
  await pass(100);
  await range.call(checkIn, { VpcId: range.VpcId, IdleTime: 30 * MINUTE });
  await range.call(checkIn, { VpcId: range.VpcId, IdleTime: 1e300 });
  expect(await range.minutes()).toBe(90);
  await range.call(checkIn, { IdleTime: 0 });
  expect([await range.minutes(), await other.minutes()]).toEqual([120, 20]);
});

test('an open terminal holds it off, and the time runs from when that closes', async () => {
  const range = await rangeWith({ AutoOff: 2 });
  const terminal = await terminalTo(range, range.token);
  await pass(300);
  expect(await range.read()).toMatchObject({ State: 'Running', Minutes: 120 });

  server.advanceClock(30 * MINUTE);
  terminal.close();
  await expect.poll(heldRangeIds).not.toContain(range.VpcId);
  await pass(100);
  expect(await range.minutes()).toBe(20);
});

test('it waits for work that cannot be interrupted', async () => {
  const { call, VpcId, InstanceId, read } = await rangeWith({ AutoOff: 2 });
  const { reached, release } = server.provider.hold(
    ({ verb, rangeId }) => verb === 'ensureSystem' && rangeId === VpcId,
  );
  const resizing = await call(saveSystemSpecs, { VpcId, InstanceId, DiskSize: 9 });
  await reached;
  await pass(121);
  release();
  await finished(call, resizing);
  await pass(1);
  await expect.poll(async () => (await read()).State).toBe('Stopped');
});

test("a Limited user's terminal closes when its system is no longer an Attacker system", async () => {
  const { call, VpcId, InstanceId, organisationId } = await rangeWith({});
  const { userId, token } = await server.addUser({ organisationId });
  await server.services.db
    .insertInto('rangePermissions')
    .values({ rangeId: VpcId, userId, permission: 'limited' })
    .execute();
  const terminal = await terminalTo({ VpcId, InstanceId }, token);
  await call(saveSystemInfo, { VpcId, InstanceId, Attacker: false });
  await expect.poll(() => terminal.readyState).toBe(WebSocket.CLOSED);
});
