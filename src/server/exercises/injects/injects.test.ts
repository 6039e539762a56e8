import { expect, test } from 'vitest';
import { aDefence, exitWith, sshStandIn } from '../../../../test/support/defence.ts';
import { anEvent, HOUR_MS } from '../../../../test/support/events.ts';
import { playOf, sendPlaybook } from '../../../../test/support/playbooks.ts';
import { finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { listenTo } from '../../../../test/support/streams.ts';
import { TARGET } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import { streamChanges } from '../../../contract/changes.ts';
import { createEvent, getEvent } from '../../../contract/exercises/events/endpoints.ts';
import * as api from '../../../contract/exercises/injects/endpoints.ts';
import { timeOfMinute } from '../../../contract/exercises/injects/timing.ts';
import * as scenarios from '../../../contract/exercises/scenarios/endpoints.ts';
import { isPublishing } from '../../../contract/exercises/scenarios/entities.ts';
import { pauseEvent, resumeEvent } from '../../../contract/exercises/scoring/control.ts';
import { getReport } from '../../../contract/exercises/scoring/report.ts';
import { saveDhcp } from '../../../contract/ranges/network/endpoints.ts';

const server = useTestServer();
const MINUTE_MS = 60_000;

const script = (Script: string) => ({
  Name: Script,
  Action: { Type: 'script' as const, System: TARGET, Script },
});
const playbook = (PlaybookId: string) => ({
  Name: 'Noise',
  Action: { Type: 'playbook' as const, System: TARGET, PlaybookId },
});

async function withInjects({ eventId, manager }: Awaited<ReturnType<typeof anEvent>>, injects: any[]) {
  const { Injects } = await manager.call(api.updateEventInjects, { eventId, injects });
  const at = (index: number) => ({ eventId, injectId: Injects[index]!.InjectId });
  const runs = async (index: number) =>
    (await manager.call(api.listInjectRuns, at(index))).Runs.map(({ TeamName, Status, Reason }) =>
      `${TeamName} ${Status} ${Reason}`.trim(),
    );
  return {
    at,
    list: async () => (await manager.call(api.getEventInjects, { eventId })).Injects,
    fire: (index: number) => manager.call(api.fireInject, at(index)),
    reach: (index: number, ...wanted: string[]) =>
      expect.poll(() => runs(index), { timeout: 30_000 }).toEqual(wanted),
  };
}

test.each([
  ['no pause', [], 10],
  ['a pause before it', [[2, 5]], 13],
  [
    'a pause that the first one pushes it into',
    [
      [2, 5],
      [12, 20],
    ],
    21,
  ],
  ['a pause after it', [[11, 15]], 10],
  ['a pause that began before a start that was moved', [[-5, 1]], 11],
  ['a pause that lasts', [[9]], Infinity],
])('minute 10 of play, with %s', (_, spans, minute) => {
  const pauses = spans.map(([from, to]) => ({ From: from! * MINUTE_MS, To: to && to * MINUTE_MS }));
  expect(timeOfMinute(0, pauses, 10)).toBe(minute * MINUTE_MS);
});

test('announcements fire by the time played, once, and reach participants live', async () => {
  const event = await anEvent(server, { hours: [0, 3] });
  const { eventId, manager } = event;
  const blue = await event.addTeam('Blue');
  const stream = await listenTo(server.url, streamChanges, {}, blue.token);
  const injects = await withInjects(event, [
    { Name: 'Press', Minute: 30, Announcement: 'A reporter is calling' },
    { Name: 'Welcome', Minute: 0, Announcement: 'Good morning' },
    { Name: 'Spare', Announcement: 'Only by hand' },
  ]);
  const told = async () => (await blue.call(api.listAnnouncements, { eventId })).Announcements;
  const names = () => expect.poll(async () => (await told()).map(({ Name }) => Name), { timeout: 30_000 });
  await names().toEqual(['Welcome']);
  const [welcome] = await told();

  await manager.call(pauseEvent, { eventId });
  server.advanceClock(HOUR_MS);
  await expect(injects.fire(2)).rejects.toMatchObject({ message: 'Event is paused.' });
  await manager.call(resumeEvent, { eventId });
  const { DueAt, FiredAt } = (await injects.list())[0]!;
  expect(FiredAt).toBeUndefined();
  expect(DueAt! - server.services.now().getTime()).toBeGreaterThan(25 * MINUTE_MS);

  stream.messages.length = 0;
  await Promise.all([injects.fire(2), injects.fire(2), injects.fire(1)]);
  await until('the team hears', () => stream.messages.some(({ topic }) => topic === 'announcements'));
  server.advanceClock(30 * MINUTE_MS);
  await server.restart();
  await names().toEqual(['Press', 'Spare', 'Welcome']);
  expect((await told()).at(-1)).toEqual(welcome);
  const { Timeline } = await manager.call(getReport, { eventId });
  expect(Timeline.map(({ Kind, Reason }) => Reason ?? Kind)).toEqual([
    'Welcome',
    'pause',
    'resume',
    'Spare',
    'Press',
  ]);

  const stale = manager.call(api.updateEventInjects, { eventId, injects: [], version: 1 });
  await expect(stale).rejects.toMatchObject({ code: 'conflict' });
});

test('a script waits out a fault of ours, and runs on through a change to its system', async () => {
  const event = await aDefence(server, { flags: [] });
  const range = await event.launch((await event.addTeam('Blue')).teamId);
  const running: any[] = [];
  await range.serve(
    22,
    sshStandIn(range.hostKey, (_text, channel) => running.push(channel)),
  );
  server.provider.before = ({ verb }) =>
    verb === 'dial' ? Promise.reject(new Error('The tunnel dropped')) : undefined;
  const injects = await withInjects(event, [script('slow')]);
  await injects.fire(0);
  await injects.reach(0, 'Blue waiting The tunnel dropped');

  server.provider.before = undefined;
  await until('it runs', () => running.length > 0);
  const { call } = event.manager;
  await finished(call, call(saveDhcp, { VpcId: range.VpcId, DhcpOptions: { Domain: 'other.test' } }));
  exitWith(running[0], 0);
  await injects.reach(0, 'Blue done');
  expect(running).toHaveLength(1);
});

test('scripts run once in each range and in order, wait for a late range, and are not repeated by a restart', async () => {
  const event = await aDefence(server, { flags: [] });
  const [blue, red] = [await event.addTeam('Blue'), await event.addTeam('Red')];
  const ran: string[] = [];
  let hangs = true;
  async function launch(name: string, teamId: string) {
    // Held until its SSH server is there.
    const { release } = server.provider.hold(({ verb }) => verb === 'dial');
    const range = await event.launch(teamId);
    const shell = sshStandIn(range.hostKey, (text, channel) => {
      const word = /step-\w+/.exec(text)?.[0];
      // What ends a script that was interrupted.
      if (!word) return exitWith(channel, 0);
      ran.push(`${name} ${word}`);
      if (word !== 'step-slow' || !hangs) exitWith(channel, name === 'Red' && word === 'step-one' ? 3 : 0);
    });
    await range.serve(22, shell);
    release();
  }
  await launch('Blue', blue.teamId);
  const injects = await withInjects(event, ['step-one', 'step-two', 'step-slow'].map(script));
  for (const index of [0, 1, 2]) await injects.fire(index);
  const late = 'Red waiting The range is not launched';
  await injects.reach(0, late, 'Blue done');
  await until('the slow one runs', () => ran.includes('Blue step-slow'));

  await server.restart();
  const interrupted = 'Blue failed The server or the system stopped while it ran, so it may have run in part';
  await injects.reach(2, interrupted, late);
  hangs = false;
  await launch('Red', red.teamId);
  await event.update({ name: 'Wakes the timekeeper' });
  await injects.reach(2, interrupted, 'Red done');
  await injects.reach(0, 'Red failed The script ended with exit code 3', 'Blue done');
  expect(ran).toEqual(
    ['Blue', 'Red'].flatMap((team) => ['one', 'two', 'slow'].map((step) => `${team} step-${step}`)),
  );

  await event.manager.call(api.retryInject, injects.at(2));
  await injects.reach(2, 'Blue done', 'Red done');
  expect(ran.slice(6)).toEqual(['Blue step-slow']);
  expect((await injects.list())[0]!.Teams).toEqual({ waiting: 0, running: 0, done: 1, failed: 1 });
  expect((await blue.call(api.listAnnouncements, event)).Announcements).toEqual([]);
});

test('a playbook runs as a job on the system, and one that is unknown is refused', async () => {
  const event = await aDefence(server, { flags: [] });
  await event.launch((await event.addTeam('Blue')).teamId);
  await expect(withInjects(event, [playbook('none')])).rejects.toThrow(
    '"Noise" runs a playbook that is not in',
  );
  const injects = await withInjects(event, [playbook('background-traffic')]);
  await injects.fire(0);
  await injects.reach(0, 'Blue done');
  expect(server.provider.playbookJobs).toHaveLength(1);
  expect((await event.manager.call(api.listInjectRuns, injects.at(0))).Runs[0]!.Output).toContain('ok=1');
});

test('checks and injects travel from a scenario through publishing to an event and its clone', async () => {
  const author = await server.addUser({ isManager: true, isOperator: true });
  const { ScenarioId: id } = await author.call(scenarios.createScenario, { name: 'Siege' });
  const Check = { Type: 'closed' as const, System: TARGET, Port: 23 };
  await author.call(scenarios.updateScenarioFlags, { id, flags: [{ Name: 'Shut', Kind: 'check', Check }] });
  async function publish(injects: any[]) {
    await author.call(api.updateScenarioInjects, { id, injects });
    await author.call(scenarios.publishScenario, { id });
    await until(
      'publishing ends',
      async () => !isPublishing(await author.call(scenarios.getScenario, { id })),
    );
    return author.call(scenarios.getScenario, { id });
  }
  const own = await sendPlaybook({ url: server.url, token: author.token }, playOf('Own', [{ ping: {} }]), {
    name: 'Own',
  });
  expect((await publish([playbook(own.PlaybookId)])).PublishingFailure).toMatch(
    /other organisations do not have/,
  );
  const written = [
    { ...script('reboot'), Announcement: 'Power cut' },
    { ...playbook('harden-ssh'), Minute: 600 },
  ];
  const { PublicScenarioId: scenarioId } = await publish(written);

  const { call } = await server.addUser({ isManager: true });
  const [start, end] = [-1, 1].map((hours) =>
    new Date(server.services.now().getTime() + hours * HOUR_MS).toISOString(),
  );
  const times = { name: 'Class', start: start!, end: end! };
  const { EventId: first } = await call(createEvent, { ...times, scenarioId });
  const { InjectId: injectId } = (await call(api.getEventInjects, { eventId: first })).Injects[0]!;
  await call(api.fireInject, { eventId: first, injectId });
  const { EventId: eventId } = await call(createEvent, { ...times, cloneEventId: first });

  const { Injects } = await call(api.getEventInjects, { eventId });
  expect(Injects).toMatchObject(written);
  expect(Injects[0]!.FiredAt).toBeUndefined();
  expect((await call(getEvent, { eventId })).Flags).toMatchObject([{ Check }]);
  await expect(call(api.fireInject, { eventId, injectId })).rejects.toMatchObject({ code: 'not_found' });
});
