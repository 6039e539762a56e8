import { createServer as httpServer, type RequestListener } from 'node:http';
import { createServer as httpsServer } from 'node:https';
import { createServer as tcpServer } from 'node:net';
import { afterEach, expect, test } from 'vitest';
import { aDefence, exitWith, sshStandIn } from '../../../../test/support/defence.ts';
import { anEvent } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { TARGET } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import * as api from '../../../contract/exercises/checks/endpoints.ts';
import { pauseEvent, resumeEvent } from '../../../contract/exercises/scoring/control.ts';
import { newRangeKeys } from '../../ranges/vpn/certificates.ts';
import { spread } from './round.ts';

const server = useTestServer();
afterEach(() => {
  server.provider.before = undefined;
  server.provider.setAvailable(true);
});

const task = (Name: string, check: any, rest = {}): any => ({
  Name,
  Kind: 'check',
  Check: { System: TARGET, ...check },
  ...rest,
});

const shop: RequestListener = (_, reply) => void reply.end('Welcome to the shop');

/** One team, and a manager's trial of each task by its name. */
async function oneTeam(flags: any[]) {
  const event = await aDefence(server, { flags });
  const blue = await event.addTeam('Blue');
  const { eventId } = event;
  const idOf = (name: string) => event.Flags.find(({ Name }) => Name === name)!.FlagId;
  async function trial(name: string) {
    const { Outcome, Reason } = await event.manager.call(api.tryCheck, {
      eventId,
      teamId: blue.teamId,
      flagId: idOf(name),
    });
    return `${Outcome}: ${Reason}`;
  }
  const checkNow = (name: string) => blue.call(api.runCheck, { eventId, flagId: idOf(name) });
  return { event, eventId, blue, trial, checkNow };
}

test('a web check judges status and text, and is not held up by a service that never ends', async () => {
  const web = { Type: 'http', Port: 80, Contains: 'shop', Lacks: 'root:' };
  const { event, blue, trial } = await oneTeam([
    task('Shop', web),
    task('Secure', { ...web, Port: 443, Tls: true }),
    task('Quick', { ...web, Timeout: 1 }),
  ]);
  const range = await event.launch(blue.teamId);
  let answer = shop;
  await range.serve(
    80,
    httpServer((request, reply) => answer(request, reply)),
  );
  await range.serve(443, httpsServer((await newRangeKeys('test')).server, shop));
  expect(await trial('Shop')).toBe('passed: The service answered 200');
  expect(await trial('Secure')).toBe('passed: The service answered 200');

  const endless: RequestListener = (_, reply) => {
    const pour = () => reply.write('x'.repeat(65_536), (error) => !error && pour());
    pour();
  };
  for (const [listener, verdict] of [
    [
      (_, reply) => reply.writeHead(302, { location: '/' }).end('shop'),
      'failed: The service answered 302, not 200',
    ],
    [(_, reply) => reply.end('Closed'), 'failed: The service answered 200, without the expected text'],
    [
      (_, reply) => reply.end('shop root:x'),
      'failed: The service answered 200, with text that must not be there',
    ],
    [endless, 'failed: The service answered 200, without the expected text'],
    [({ socket }) => socket.end('220 ready\0\r\n'), 'failed: No proper HTTP reply: Parse Error'],
    [({ socket }) => socket.destroy(), 'failed: No proper HTTP reply: socket hang up'],
  ] as [RequestListener, string][]) {
    answer = listener;
    expect(await trial('Shop')).toContain(verdict);
  }

  answer = (_, reply) => void reply.write('shop');
  // On a machine so loaded that the limit strikes late, the look is void.
  await until(
    'a look runs out of time',
    async () => (await trial('Quick')) === 'failed: No answer within 1 s',
    30_000,
  );
});

test("a team is judged by its ports, and not by trouble of ours or of a manager's", async () => {
  const { event, blue, trial } = await oneTeam([
    task('Up', { Type: 'open', Port: 23 }),
    task('Shut', { Type: 'closed', Port: 23 }),
    task('Shop', { Type: 'http', Port: 80 }),
    task('Stray', { Type: 'closed', Port: 23, System: '10.10.0.99' }),
  ]);
  const both = async () => [await trial('Up'), await trial('Shut')];
  const twice = (verdict: string) => [verdict, verdict];
  expect(await both()).toEqual(twice('void: The range is not launched'));

  const range = await event.launch(blue.teamId);
  const close = await range.serve(
    23,
    tcpServer((socket) => socket.destroy()),
  );
  expect(await both()).toEqual([
    `passed: Port 23 of ${TARGET} is open`,
    `failed: Port 23 of ${TARGET} is open`,
  ]);
  close();
  expect(await both()).toEqual([
    `failed: Port 23 of ${TARGET} is closed`,
    `passed: Port 23 of ${TARGET} is closed`,
  ]);
  expect(await trial('Stray')).toBe('void: The range has no system at 10.10.0.99');

  await range.power('target', 'off');
  expect(await both()).toEqual(twice(`void: ${TARGET} is stopped`));
  await range.power('target', 'on');
  await range.power('adminBox', 'off');
  expect(await both()).toEqual(twice('void: The Admin Box is off'));
  await range.power('adminBox', 'on');

  const away = 'void: The host could not reach the range';
  server.provider.before = ({ verb }) => verb === 'dial' && Promise.reject(new Error('Too many open files'));
  expect(await both()).toEqual(twice(away));
  server.provider.before = undefined;

  const lostHost = httpServer(({ socket }) => {
    server.provider.setAvailable(false);
    socket.destroy();
  });
  await range.serve(80, lostHost);
  expect(await trial('Shop')).toBe(away);
  expect(await both()).toEqual(twice(away));
});

test('Check now scores once, tells a team only of what is open to it, and is limited', async () => {
  const { event, eventId, blue, trial, checkNow } = await oneTeam([
    task('Clean', { Type: 'script', Script: 'secret-test' }, { FlagId: 'first', Value: 25 }),
    task('Later', { Type: 'closed', Port: 23 }, { Prerequisites: ['first'] }),
    task('Unseen', { Type: 'closed', Port: 23 }, { Hidden: true }),
  ]);
  const range = await event.launch(blue.teamId);
  let result: [code: number, output: string] = [1, 'Looking\nThe job is still there\0\n'];
  await range.serve(
    22,
    sshStandIn(range.hostKey, (_, channel) => exitWith(channel, ...result)),
  );
  const own = async () => (await blue.call(api.getOwnChecks, { eventId })).Checks;

  expect(await checkNow('Clean')).toMatchObject({ Outcome: 'failed', Solved: false });
  expect(await own()).toMatchObject([{ Latest: { Outcome: 'failed', Reason: 'The job is still there' } }]);
  for (const name of ['Later', 'Unseen'])
    await expect(checkNow(name)).rejects.toMatchObject({ code: 'not_found' });
  expect(JSON.stringify(await blue.scores())).not.toContain('secret-test');

  result = [0, 'y\n'.repeat(600_000)];
  expect(await trial('Clean')).toBe('failed: The script printed more than 1 MB');
  result = [0, ''];
  expect(await trial('Clean')).toMatch(/^passed/);
  expect((await blue.scores()).Scores[0]!.Points).toBe(0);

  await event.manager.call(pauseEvent, { eventId });
  await expect(checkNow('Clean')).rejects.toMatchObject({ message: 'Event is paused.' });
  await event.manager.call(resumeEvent, { eventId });
  const presses = await Promise.allSettled(Array.from({ length: 10 }, () => checkNow('Clean')));
  const told = presses.map((press) =>
    press.status === 'rejected' ? press.reason.code : String(press.value.Solved),
  );
  expect(told.toSorted((a, b) => a.localeCompare(b))).toEqual([
    ...Array(8).fill('false'),
    'rate_limited',
    'true',
  ]);
  expect((await blue.scores()).Scores[0]!.Points).toBe(25);
  expect(await own()).toHaveLength(2);
});

test('rounds score while a service is up, go on as they were while the server is down, and are void in a pause', async () => {
  const { event, eventId, blue } = await oneTeam([
    task('Shop', { Type: 'http', Port: 80, Interval: 1 }, { Kind: 'rounds', Value: 3 }),
    task('Shut', { Type: 'closed', Port: 23, Interval: 1 }, { Value: 1000 }),
  ]);
  const red = await event.addTeam('Red');
  await (await event.launch(blue.teamId)).serve(80, httpServer(shop));
  await event.launch(red.teamId);
  const roundsOf = async (team: typeof blue) =>
    (await team.call(api.getOwnChecks, { eventId })).Checks[0]!.Rounds;
  const seen = async (team: typeof blue, reason: string) =>
    (await until(
      reason,
      async () => (await roundsOf(team)).find(({ Reason }) => Reason === reason),
      30_000,
    ))!;

  expect(await seen(blue, 'The service answered 200')).toMatchObject({ Outcome: 'passed' });
  expect(await seen(red, `Port 80 of ${TARGET} is closed`)).toMatchObject({ Outcome: 'failed' });
  await until(
    'the scheduled check solves its task',
    async () => (await blue.scores()).Flags[1]!.Submitted,
    30_000,
  );

  server.advanceClock(8000);
  await server.restart();
  const down = 'The server was down, so the last outcome stands';
  expect([await seen(blue, down), await seen(red, down)]).toMatchObject([
    { Outcome: 'passed' },
    { Outcome: 'failed' },
  ]);
  await event.manager.call(pauseEvent, { eventId });
  expect(await seen(blue, 'The event was paused')).toMatchObject({ Outcome: 'void' });

  const { Scores, Flags } = await blue.scores();
  expect(Scores.find(({ TeamId }) => TeamId === blue.teamId)!.Points).toBe(
    1000 + 3 * Flags[0]!.Rounds!.Passed,
  );
  const { Teams } = await event.manager.call(api.listTeamChecks, { eventId });
  const [blues, reds] = Teams.map(({ Checks }) => Checks[0]!.Rounds);
  expect(reds!.filter(({ Outcome }) => Outcome === 'passed')).toEqual([]);
  // One time for all, so that the order of probing decides no tie.
  expect(blues!.slice(-8).map(({ Time }) => Time)).toEqual(reds!.slice(-8).map(({ Time }) => Time));
  expect(Teams[0]!.Checks[1]!.Rounds).toEqual([]);
});

test('a round has one look in each equal part of its time, in no fixed order', () => {
  const parts = () => spread(100, 50_000).map((delay) => Math.floor(delay / 500));
  expect(parts().toSorted((a, b) => a - b)).toEqual([...Array(100).keys()]);
  expect(parts()).not.toEqual(parts());
});

test.each([
  ['Check.Interval', task('A', { Type: 'open', Port: 22 }, { Kind: 'rounds' })],
  ['Check.Port', task('A', { Type: 'open', Port: 65_536 })],
  ['Check.Path', task('A', { Type: 'http', Port: 80, Path: '/ HTTP/1.1\r\nHost: other' })],
  ['Check.System', task('A', { Type: 'open', Port: 22, System: 'web' })],
  ['Check', task('A', { Type: 'open', Port: 22 }, { Kind: 'answer', CorrectAnswers: ['a'] })],
])('a check is refused at %s', async (path, flag) => {
  await expect(anEvent(server, { flags: [flag] })).rejects.toMatchObject({
    fields: { [`flags.0.${path}`]: expect.any(String) },
  });
});
