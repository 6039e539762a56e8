import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import fc from 'fast-check';
import type { ServerChannel } from 'ssh2';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blankRange } from '../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../test/support/server.ts';
import { answerSsh } from '../../../test/support/ssh-stand-in.ts';
import { listenTo } from '../../../test/support/streams.ts';
import { streamChanges } from '../../contract/changes.ts';
import { getUserInfo } from '../../contract/people/auth/endpoints.ts';
import { addPermissions, removePermission } from '../../contract/people/users/permissions.ts';
import { execCommand } from '../../contract/ranges/systems/endpoints.ts';
import {
  BODY_BYTES,
  BURST_SECONDS,
  CALLS,
  CALLS_A_SECOND,
  COMMANDS,
  createAllowances,
  STREAMS,
  TRANSFERS,
} from './allowances.ts';
import { jsonInPieces } from './http/json-in-pieces.ts';

const server = useTestServer();

const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

function post({ token }: TestUser, path: string, headers = {}) {
  const asked = request(`${server.url}/api/${path}`, {
    method: 'POST',
    agent: false,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
  });
  onTestFinished(() => void asked.destroy());
  return asked.on('error', () => {});
}

const replyTo = (asked: ClientRequest) =>
  new Promise<IncomingMessage>((resolve) => asked.on('response', resolve));

/** Uses up all but `left` of an allowance, as other calls would. */
const useUp = (allowance: typeof CALLS, { userId }: TestUser, left: number) =>
  server.services.traffic.allowances.claim(
    allowance,
    { key: userId, tier: 'user' },
    allowance.most.user - left,
  );

async function studentWithSystem() {
  const manager = await server.addUser({ isManager: true });
  const student = await server.addUser({ organisationId: manager.organisationId });
  const range = await blankRange(manager.call);
  const at = { VpcId: range.VpcId, InstanceId: await range.add({ Attacker: true }) };
  const grant = { vpcId: range.VpcId, userId: student.userId, userIds: [student.userId] };
  await manager.call(addPermissions, { ...grant, permission: 'limited' });
  return { manager, student, at, grant };
}

test('a command counts until its reply is read, and only against its own user', async () => {
  const { manager, student, at } = await studentWithSystem();
  const output = Buffer.alloc(2 ** 20);
  function flood(channel: ServerChannel) {
    channel.write(output, () => channel.stderr.write(output, () => (channel.exit(0), channel.close())));
  }
  await answerSsh(server, at.InstanceId, (session) => session.on('exec', (accept) => flood(accept())), 4);
  const command = { ...at, Command: 'flood' };
  useUp(COMMANDS, student, 2);
  const unread = await Promise.all(
    times(2, () => replyTo(post(student, execCommand.path).end(JSON.stringify(command)))),
  );

  await expect(student.call(execCommand, command)).rejects.toMatchObject({
    code: 'connection_limit',
    message: 'You have 64 commands running or unread, which is the limit. Wait for one to end.',
  });
  expect((await student.call(getUserInfo, {})).result).toBe('success');
  expect((await manager.call(execCommand, command)).ExitCode).toBe(0);

  const whole = { result: 'success', ExitCode: 0, Truncated: false, TimedOut: false };
  expect(await json(unread[0]!)).toEqual({ ...whole, Stdout: String(output), Stderr: String(output) });
  await expect.poll(() => student.call(execCommand, command).catch((error) => error)).toMatchObject(whole);
});

test('a command is killed, and its caller told, when they lose access', async () => {
  const { manager, student, at, grant } = await studentWithSystem();
  const commands: string[] = [];
  await answerSsh(server, at.InstanceId, (session) =>
    session.on('exec', (accept, _reject, { command }) => (commands.push(command), accept())),
  );
  const outcome = student.call(execCommand, { ...at, Command: 'sleep 600' }).catch((error) => error);
  await expect.poll(() => commands).toEqual(['sleep 600']);
  await manager.call(removePermission, grant);
  expect(await outcome).toMatchObject({ code: 'range_not_found' });
  await expect.poll(() => commands[1]).toContain('kill -s KILL');
});

test('a user has so many streams, and those queued on a connection that closes are given back', async () => {
  const user = await server.addUser();
  const status = async () => (await listenTo(server.url, streamChanges, {}, user.token)).status;
  const followed = vi.spyOn(server.services.changes, 'follow');
  const socket = connect(server.services.config.port, '127.0.0.1').resume();
  socket.write(
    `GET /api/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${user.token}\r\n\r\n`.repeat(
      STREAMS.most.user,
    ),
  );
  await expect.poll(() => followed.mock.calls.length).toBe(STREAMS.most.user);
  expect(await status()).toBe(429);

  socket.destroy();
  await expect.poll(() => server.services.traffic.openAt(streamChanges)).toBe(0);
  expect(new Set(await Promise.all(times(STREAMS.most.user, status)))).toEqual(new Set([200]));
});

test.each([
  ['transfers', TRANSFERS, 1, 'lab/systems/files/upload', 10, 'uploads and downloads under way'],
  ['calls', CALLS, 1, 'lab/getdetails', 10, 'calls under way'],
  ['large bodies', BODY_BYTES, 1_500_000, 'lab/getdetails', 1_000_000, 'more than 64 MB'],
])('%s that are left half sent count', async (_name, allowance, left, path, length, words) => {
  const { student, at } = await studentWithSystem();
  await answerSsh(server, at.InstanceId, (session) =>
    session.on('sftp', (accept) => accept().on('LSTAT', () => {})),
  );
  useUp(allowance, student, left);
  const query = new URLSearchParams({ ...at, Folder: '/', FileName: 'a' });
  const halves = times(2, () => post(student, `${path}?${query.toString()}`, { 'content-length': length }));
  for (const half of halves) half.write('{');
  const refusal = await Promise.race(halves.map(replyTo));
  expect([refusal.statusCode, await text(refusal)]).toEqual([429, expect.stringContaining(words)]);
});

test('a large reply is refused to one who has left too many unread', async () => {
  const manager = await server.addUser({ isManager: true });
  const entry = { at: new Date(), email: '', address: '', action: '', outcome: '', target: '' };
  await server.services.db
    .insertInto('auditEntries')
    .values(
      times(5, () => ({ ...entry, organisationId: manager.organisationId, details: 'x'.repeat(30_000) })),
    )
    .execute();
  const status = async () =>
    (await fetch(`${server.url}/api/audit`, { headers: { authorization: `Bearer ${manager.token}` } }))
      .status;
  const release = useUp(BODY_BYTES, manager, BODY_BYTES.most.user - BODY_BYTES.most.manager);
  expect(await status()).toBe(429);
  release();
  expect(await status()).toBe(200);
});

test('calls over the rate wait, and only those of a flood are refused', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const allowances = createAllowances();
  const outcomes: string[] = [];
  const call = (key: string) =>
    allowances.waitForTurn({ key, tier: 'user' }).then(
      () => outcomes.push(key),
      ({ code }) => outcomes.push(code),
    );
  const count = (outcome: string) => outcomes.filter((each) => each === outcome).length;

  const calls = Promise.all([...times(3000, () => call('eager')), call('other')]);
  await call('barrier');
  expect([count('eager'), count('other')]).toEqual([BURST_SECONDS * CALLS_A_SECOND.user + 1, 1]);
  await calls;
  expect([count('eager'), count('rate_limited')]).toEqual([2201, 799]);
});

test('the rate holds for every call of the API', async () => {
  const user = await server.addUser();
  const flood = () => server.services.traffic.allowances.waitForTurn({ key: user.userId, tier: 'user' });
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  const waiting = Promise.allSettled(times(3000, flood));
  const outcome = await user.call(getUserInfo, {}).catch((error) => error);
  clock.mockRestore();
  expect(outcome).toMatchObject({ code: 'rate_limited', message: expect.stringContaining('100 a second') });
  await waiting;
});

test('JSON in pieces reads as the same value, wherever a character is cut', async () => {
  const long = fc
    .tuple(fc.nat(3), fc.string({ unit: 'binary', minLength: 1 }))
    .map(([shift, unit]) => 'a'.repeat(shift) + `${unit}😀"\0`.repeat(5000));
  await fc.assert(
    fc.asyncProperty(long, fc.jsonValue(), async (Text, Other) => {
      const fields = { Text, Absent: undefined, Other };
      expect(await json(jsonInPieces(fields))).toEqual(JSON.parse(JSON.stringify(fields)));
    }),
    { numRuns: 20 },
  );
});
