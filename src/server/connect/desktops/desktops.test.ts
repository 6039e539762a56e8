import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import type ssh2 from 'ssh2';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { blankRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { answerSsh } from '../../../../test/support/ssh-stand-in.ts';
import { terminalAt } from '../../../../test/support/terminals.ts';
import { until } from '../../../../test/support/waiting.ts';
import {
  cacheCredentials,
  getDesktopTicket,
  openDesktop,
} from '../../../contract/connect/desktops/endpoints.ts';
import { openSshTunnel, openTunnel } from '../../../contract/connect/tunnels.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { addPermissions, removePermission } from '../../../contract/people/users/permissions.ts';
import { execCommand, openTerminal } from '../../../contract/ranges/systems/endpoints.ts';
import { listSystemFiles, TRANSFER_DISABLED } from '../../../contract/ranges/systems/files.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import { heldRangeIds } from '../../ranges/model/activity.ts';

const server = useTestServer();

async function classroom() {
  const manager = await server.addUser({ isManager: true });
  const student = await server.addUser({ organisationId: manager.organisationId });
  const range = await blankRange(manager.call);
  const add = async () => ({
    VpcId: range.VpcId,
    InstanceId: await range.add({ ImageId: 'desktop', Attacker: true }),
  });
  const desk = await add();
  const grant = { vpcId: range.VpcId, userId: student.userId, userIds: [student.userId] };
  await manager.call(addPermissions, { ...grant, permission: 'limited' });
  const use = (entry: object) =>
    manager.call(saveCredentials, { ...desk, Console: { Protocol: 'VNC', Username: 'user', ...entry } });
  const ticket = async () => (await student.call(getDesktopTicket, desk)).Ticket;

  function open(Ticket: string, target = desk, { token } = student) {
    const { url } = toRequest(openDesktop, { ...target, Ticket });
    const socket = new WebSocket(server.url + url, { headers: { authorization: `Bearer ${token}` } });
    onTestFinished(() => socket.close());
    const greeted = once(socket, 'message');
    let last = '';
    socket.on('message', (data: Buffer) => (last = data.toString()));
    return { socket, greeted, lastWords: () => once(socket, 'close').then(() => JSON.parse(last).message) };
  }
  return { manager, student, range, desk, grant, add, use, ticket, open };
}

/** The next dial reaches something that says this, and listens no further. */
async function answerWith(text: string) {
  const standIn = createServer((socket) => void socket.on('error', () => {}).write(text));
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void standIn.close());
  const { port } = standIn.address() as AddressInfo;
  vi.spyOn(server.provider, 'dial').mockImplementationOnce(async () => connect(port, '127.0.0.1'));
}

const VNC_WITHOUT_PASSWORD = 'RFB 003.008\n\u0001\u0001\0\0\0\0';

test('each desktop has a password of its own, which only an RDP client is given', async () => {
  const { student, range, desk, add, use } = await classroom();
  const loginAt = async (target: typeof desk) => (await student.call(getDesktopTicket, target)).Login;
  const [first, second] = [await loginAt(desk), await loginAt(await add())];
  expect(first).toEqual({ Username: 'user', Domain: '', Password: expect.stringMatching(/^[\w-]{20}$/) });
  expect(second!.Password).not.toBe(first!.Password);
  expect((await range.system(desk.InstanceId)).ConsoleProtocol).toBe('RDP');

  await use({ Protocol: 'RDP', Username: 'ada' });
  expect((await loginAt(desk))!.Password).toBe('');
  await use({ Password: 'secret' });
  expect(await loginAt(desk)).toBeUndefined();
});

test('a ticket works once, for one user and one system, for a minute', async () => {
  const { manager, desk, add, use, ticket, open } = await classroom();
  await use({});
  const refused = 'This ticket has been used, has expired or is for another system';

  const good = await ticket();
  expect(await open(good).lastWords()).toContain('Nothing listens on');
  expect(await open(good).lastWords()).toBe(refused);
  expect(await open(await ticket(), await add()).lastWords()).toBe(refused);
  expect(await open(await ticket(), desk, manager).lastWords()).toBe(refused);
  const old = await ticket();
  server.advanceClock(61_000);
  expect(await open(old).lastWords()).toBe(refused);
});

test.each([
  ['SSH-2.0-OpenSSH_9.2\r\n', 'What answers on that port is not a VNC server'],
  ['RFB 003.008\n\0\0\0\0\u0004Full', 'The VNC server refused the connection: Full'],
  ['RFB 003.008\n\u0001\u0013', 'The VNC server takes no plain VNC password. Turn on its VncAuth'],
  [`RFB 003.003\n\0\0\0\u0002${'c'.repeat(16)}\0\0\0\u0001`, 'The system refused the VNC password'],
])('a port that answers %j is explained', async (answer, message) => {
  const { use, ticket, open } = await classroom();
  await use({});
  await answerWith(answer);
  expect(await open(await ticket()).lastWords()).toBe(message);
});

test('an open desktop holds off auto-off, and ends with its settings or its access', async () => {
  const { manager, desk, grant, use, ticket, open } = await classroom();
  async function opened() {
    await answerWith(VNC_WITHOUT_PASSWORD);
    const desktop = open(await ticket());
    expect(String((await desktop.greeted)[0])).toBe('RFB 003.008\n');
    return { ended: desktop.lastWords() };
  }
  await use({});
  const before = await opened();
  expect(heldRangeIds()).toContain(desk.VpcId);
  await use({ DisableCopy: true });
  expect(await before.ended).toBe("The console's settings have changed");

  const { ended } = await opened();
  await manager.call(removePermission, grant);
  expect(await ended).toBe('could not find vpc');
  await until('the range is let go', () => !heldRangeIds().includes(desk.VpcId));
});

test("a desktop's limits close SFTP, and the shell for all but editors", async () => {
  const { manager, student, desk, use } = await classroom();
  await use({ DisableFT: true });
  const command = { ...desk, Command: 'cat secret' };
  await expect(manager.call(listSystemFiles, desk)).rejects.toThrow(TRANSFER_DISABLED);
  await expect(student.call(execCommand, command)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(manager.call(execCommand, command)).rejects.toMatchObject({ code: 'system_unreachable' });
});

test('a new limit also closes the terminals and tunnels that are open', async () => {
  const { student, desk, use } = await classroom();
  await answerSsh(server, desk.InstanceId, (session) =>
    session.on('pty', (accept) => accept()).on('shell', (accept) => accept()),
  );
  const terminal = await terminalAt(server.url, student.token, openTerminal, desk);
  await answerSsh(server, desk.InstanceId, () => {});
  const bridge = await terminalAt(server.url, student.token, openSshTunnel, desk);
  await answerWith('Hello');
  const tunnel = await terminalAt(server.url, student.token, openTunnel, { ...desk, Port: 80 });
  const open = [terminal, bridge, tunnel];
  const closed = Promise.all(open.map(({ socket }) => once(socket, 'close')));

  await use({ DisableCopy: true });
  await closed;
  for (const { messages } of open) expect(messages.at(-1)).toMatchObject({ code: 'forbidden' });
});

test("a terminal ends with its console's settings, so that its page takes up the new limits", async () => {
  const { student, desk, use } = await classroom();
  await use({ Protocol: 'SSH', Username: 'root' });
  await answerSsh(server, desk.InstanceId, (session) =>
    session.on('pty', (accept) => accept()).on('shell', (accept) => accept()),
  );
  const { messages } = await terminalAt(server.url, student.token, openTerminal, desk);
  await use({ Protocol: 'SSH', Username: 'root', DisablePaste: true });
  await expect.poll(() => messages.at(-1)).toMatchObject({ message: "The console's settings have changed" });
});

test('a caller who pings and never reads is cut off', async () => {
  const { student, desk } = await classroom();
  await answerWith('Hello');
  const { socket } = await terminalAt(server.url, student.token, openTunnel, { ...desk, Port: 80 });
  socket.on('error', () => {}).pause();
  const ping = () => new Promise((resolve) => socket.ping(Buffer.alloc(125), true, resolve));
  for (let rounds = 0; rounds < 300 && socket.readyState === WebSocket.OPEN; rounds += 1) {
    await Promise.all(Array.from({ length: 1000 }, ping));
    await new Promise((resolve) => setImmediate(resolve));
  }
  await until('the range is let go', () => !heldRangeIds().includes(desk.VpcId), 10_000);
  expect(socket.readyState).not.toBe(WebSocket.OPEN);
});

test("a system's SFTP server can neither fill the memory with names nor hold its range on", async () => {
  const { student, desk } = await classroom();
  const named = (filename: string) => [{ filename, longname: '', attrs: {} as ssh2.Attributes }];
  await answerSsh(server, desk.InstanceId, (session) =>
    session.on('sftp', (accept) => {
      const sftp = accept();
      sftp.on('REALPATH', (id) => sftp.name(id, named('/')));
      sftp.on('OPENDIR', (id) => sftp.handle(id, Buffer.of(1)));
      sftp.on('READDIR', (id) => sftp.name(id, named('a'.repeat(2000))));
    }),
  );
  await expect(student.call(listSystemFiles, desk)).rejects.toThrow('a name that no file can have');

  const leaving = new AbortController();
  await answerSsh(server, desk.InstanceId, (session) =>
    session.on('sftp', (accept) => accept().on('REALPATH', () => leaving.abort())),
  );
  const asked = fetch(server.url + toRequest(listSystemFiles, desk).url, {
    method: 'POST',
    headers: { authorization: `Bearer ${student.token}`, 'content-type': 'application/json' },
    body: JSON.stringify(desk),
    signal: leaving.signal,
  });
  await expect(asked).rejects.toThrow('aborted');
  expect(heldRangeIds()).toContain(desk.VpcId);
  await until('the range is let go', () => !heldRangeIds().includes(desk.VpcId), 20_000);
});

test('Cache Creds goes on after a failure, and reports each entry', async () => {
  const { manager, desk } = await classroom();
  const Cached = (['RDP', 'VNC', 'SSH'] as const).map((Protocol) => ({ Protocol, Username: 'ada' }));
  await manager.call(saveCredentials, { ...desk, Cached });
  vi.spyOn(server.provider, 'dial').mockRejectedValueOnce(new Error('Closed'));
  await answerWith(VNC_WITHOUT_PASSWORD);
  const { Logons } = await manager.call(cacheCredentials, desk);
  expect(Logons.map(({ Protocol, Failure }) => [Protocol, Failure])).toEqual([
    ['RDP', 'Closed'],
    ['VNC', undefined],
    ['SSH', expect.stringContaining('Nothing listens')],
  ]);
});

test('a desktop that resets its connection is unreachable, so that its viewer tries again', async () => {
  const { use, ticket, open } = await classroom();
  await use({});
  // Its version, its choice of no password, and the first byte of the session.
  const opening = 'RFB 003.008\n\u0001\u0001';
  const standIn = createServer((socket) => {
    socket.on('data', () => socket.bytesRead >= opening.length && socket.resetAndDestroy());
    socket.write(`${opening}\0\0\0\0`);
  });
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void standIn.close());
  const { port } = standIn.address() as AddressInfo;
  vi.spyOn(server.provider, 'dial').mockImplementationOnce(async () => connect(port, '127.0.0.1'));

  const { socket, greeted, lastWords } = open(await ticket());
  await greeted;
  socket.send(Buffer.from(opening));
  expect(await lastWords()).toBe('The system closed the connection');
});
