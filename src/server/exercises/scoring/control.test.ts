// What the standings' property test cannot see: replies, races, leaks and the report.
import { expect, test } from 'vitest';
import { documentsOf } from '../../../../test/support/documents.ts';
import { anEvent, HOUR_MS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { listenTo } from '../../../../test/support/streams.ts';
import { streamChanges } from '../../../contract/changes.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { createEvent, getEvent, updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import * as control from '../../../contract/exercises/scoring/control.ts';
import * as api from '../../../contract/exercises/scoring/endpoints.ts';
import { exportReport, getReport } from '../../../contract/exercises/scoring/report.ts';
import { teamFlagValues } from './load.ts';
import { recordRounds } from './record.ts';

const server = useTestServer();
const MINUTE_MS = 60_000;

const aFlag = (Name: string, rules = {}) => ({
  FlagId: Name,
  Name,
  Value: 300,
  CorrectAnswers: [Name],
  ...rules,
});

test('a task keeps its description, hints and files until it opens, in a clone too', async () => {
  const event = await anEvent(server);
  const { eventId, manager } = event;
  const ID = await documentsOf(manager.call, { eventId }).upload('packets', { fileName: 'dump.pcap' });
  const save = (...flags: any[]) => manager.call(updateEventFlags, { eventId, flags });
  await expect(
    save(aFlag('a', { Prerequisites: ['b'] }), aFlag('b', { Prerequisites: ['a'] })),
  ).rejects.toThrow('circle');
  await expect(save(aFlag('(', { Regex: true }))).rejects.toThrow('is not a pattern');
  await expect(save(aFlag('a', { Files: [{ ID: 'doc-other' }] }))).rejects.toThrow('not among the documents');
  const { Flags } = await save(
    aFlag('door', { CorrectAnswers: ['left', 'right'], RequireAll: true }),
    aFlag('safe', {
      Prerequisites: ['door'],
      Description: 'Listen',
      Files: [{ ID }],
      Hint: 'Turn',
      HintCost: 40,
    }),
    aFlag('draft', { Hidden: true }),
  );
  const red = await event.addTeam('Red');
  const file = () => red.call(api.downloadTaskFile, { eventId, id: ID });
  const hint = () => red.call(api.revealHint, { eventId, flagId: Flags[1]!.FlagId });

  expect(JSON.stringify(await red.scores())).not.toMatch(/Listen|dump|draft/);
  for (const ask of [file, hint]) await expect(ask()).rejects.toMatchObject({ code: 'not_found' });
  expect((await red.submit('safe')).FlagStatus).toBe('locked');
  expect((await red.submit('left')).Msg).toBe('Your team has 1 of the 2 answers to door.');
  await red.submit('right');
  expect((await red.scores()).Flags[1]).toMatchObject({ Description: 'Listen', Hints: [{ Cost: 40 }] });
  expect(await (await fetch((await file()).url)).text()).toBe('packets');
  await hint();
  expect((await red.submit('safe')).Msg).toBe('Correct! You solved safe for 260 points.');

  const times = { start: '2030-01-01T09:00:00Z', end: '2030-01-02T09:00:00Z' };
  const { EventId } = await manager.call(createEvent, { name: 'Again', ...times, cloneEventId: eventId });
  const [door, safe] = (await manager.call(getEvent, { eventId: EventId })).Flags!;
  expect(safe).toMatchObject({
    Prerequisites: [door!.FlagId],
    Files: [{ FileName: 'dump.pcap' }],
    HintCost: 40,
  });
});

test('a planned freeze lets nothing through to a rival or the public, not even news of a change', async () => {
  const Decay = { Function: 'parabolic', Rate: 5, Minimum: 1 };
  const event = await anEvent(server, { flags: [aFlag('a', { Decay }), aFlag('b', { FirstSolveBonus: 9 })] });
  const { eventId, manager, Flags } = event;
  const [red, blue, green] = [
    await event.addTeam('Red'),
    await event.addTeam('Blue'),
    await event.addTeam('Green'),
  ];
  const at = new Date(server.services.now().getTime() + MINUTE_MS).toISOString();
  await manager.call(control.freezeScores, { eventId, at });
  await manager.call(control.grantSolve, { eventId, teamId: red.teamId, flagId: Flags[0]!.FlagId });
  await green.submit('a');
  const feed = await listenTo(server.url, api.streamScoreboard, { eventId });
  const own = await listenTo(server.url, streamChanges, {}, green.token);
  await green.submit('b');
  await expect.poll(() => own.messages).toContainEqual({ topic: 'scores', id: eventId });
  server.advanceClock(MINUTE_MS);

  const seen = () =>
    Promise.all([
      red.scores(),
      server.anonymous(api.getScoreboard, { eventId }),
      server.anonymous(api.getCtftimeFeed, { eventId }),
    ]);
  const before = await seen();
  const pushed = feed.messages.length;
  const rival = await listenTo(server.url, streamChanges, {}, red.token);
  const solver = await listenTo(server.url, streamChanges, {}, blue.token);
  expect(await blue.submit('a')).toMatchObject({
    Msg: 'Correct! You solved a for 289 points.',
    Flags: [{ Submitted: true, Value: 289, SolveCount: 2 }, {}],
  });
  await manager.call(control.revokeSolve, { eventId, teamId: green.teamId, flagId: Flags[1]!.FlagId });
  await expect.poll(() => solver.messages).toContainEqual({ topic: 'scores', id: eventId });
  expect(await seen()).toEqual(before);

  await manager.call(control.revealScores, { eventId });
  await expect.poll(() => rival.messages).toContainEqual({ topic: 'event', id: eventId });
  expect(rival.messages.map(({ topic }) => topic)).not.toContain('scores');
  const revealed = { Board: { Scores: [{ Points: 253 }, { Points: 253 }, { Points: 253 }] } };
  await expect.poll(() => feed.messages.slice(pushed)).toMatchObject([revealed]);
  expect((await seen())[2].standings[2]).toEqual({ pos: 3, team: 'Blue', score: 253 });
});

test("grants and submissions at once make one solve, and another team's flag is reported", async () => {
  const DynamicConfig = { System: '10.10.0.10', ScriptType: 'SSH', Script: 'echo {{FLAG}}' };
  const event = await anEvent(server, { flags: [aFlag('Planted', { Dynamic: true, DynamicConfig })] });
  const { eventId, manager, Flags } = event;
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  const [value] = (await teamFlagValues(server.services, { id: red.teamId, eventId })).values();
  const grant = () =>
    manager.call(control.grantSolve, { eventId, teamId: red.teamId, flagId: Flags[0]!.FlagId });

  await Promise.all([grant(), red.submit(value!), grant(), red.submit(value!)]);
  server.advanceClock(10);
  expect(await blue.submit(value!)).toEqual(await blue.submit('a guess'));
  const { Submissions } = await manager.call(control.listSubmissions, { eventId });
  expect(Submissions).toMatchObject([
    { TeamName: 'Blue', Result: 'incorrect', Text: 'a guess', Email: blue.email },
    { TeamName: 'Blue', Result: 'shared', FlagName: 'Planted', OwnerName: 'Red' },
    { TeamName: 'Red', FlagName: 'Planted' },
  ]);
  expect((await event.scores()).Scores).toMatchObject([{ Points: 300 }, { Points: 0 }]);
});

test('a pattern that is solved gives no free guesses at another flag', async () => {
  const event = await anEvent(server, { flags: [aFlag('[0-9]+', { Regex: true }), aFlag('4821')] });
  await event.update({ guessLimit: 1 });
  const red = await event.addTeam('Red');
  expect((await red.submit('1')).FlagStatus).toBe('new');
  expect((await red.submit('2')).FlagStatus).toBe('duplicate');
  await expect(red.submit('3')).rejects.toMatchObject({ code: 'rate_limited' });
});

test('the report tells of rounds, pauses and awards, and its CSV holds no formula', async () => {
  const event = await anEvent(server, {
    flags: [
      aFlag('web', { Kind: 'rounds', Value: 5, Tags: ['T1489'] }),
      aFlag('root', { Tags: ['T1548.003'] }),
      aFlag('vault', { Tags: ['T9999'] }),
    ],
  });
  const { eventId, manager, Flags } = event;
  const [team, rival] = [await event.addTeam('=1+1'), await event.addTeam('Rivals')];
  const { teamId } = team;
  let round = 0;
  async function play(...outcomes: ('passed' | 'failed')[]) {
    for (const outcome of outcomes) {
      server.advanceClock(MINUTE_MS);
      const result = { teamId, flagId: Flags[0]!.FlagId, round: (round += 1), outcome, detail: 'a\0b' };
      await recordRounds(server.services, eventId, [{ ...result, at: server.services.now() }]);
    }
  }
  const endOf = async () => (await manager.call(getEvent, { eventId })).EndTime;
  const end = await endOf();

  await play('passed', 'passed', 'failed');
  server.advanceClock(10);
  await manager.call(control.pauseEvent, { eventId });
  await expect(team.submit('root')).rejects.toThrow('Event is paused.');
  await play('failed', 'passed');
  server.advanceClock(10);
  await manager.call(control.resumeEvent, { eventId, extend: true });
  expect(Math.round(((await endOf()) - end) / MINUTE_MS)).toBe(2);
  server.advanceClock(10);
  await team.submit('root');
  server.advanceClock(10);
  await manager.call(control.giveAward, { eventId, teamId, points: -20, reason: '@SUM(A1)\nagain' });

  const report = await manager.call(getReport, { eventId });
  expect(report.Timeline.map(({ Kind, Rounds, Points }) => [Kind, Rounds, Points].join())).toEqual([
    'passed,2,10',
    'failed,1,0',
    'pause,,',
    'void,2,0',
    'resume,,',
    'solve,,300',
    'award,,-20',
  ]);
  expect(report.Teams).toMatchObject([{ Points: 290, Solved: 2 }, { Points: 0 }]);
  expect(report.Tasks).toMatchObject([
    { Rounds: { Passed: 2, Failed: 1, Void: 2 } },
    { Solves: 1 },
    { Solves: 0 },
  ]);
  expect(Math.floor(report.Tasks[1]!.MedianMs! / MINUTE_MS)).toBe(63);
  expect(report.Tactics).toMatchObject([
    {
      Name: 'Privilege Escalation',
      Techniques: [{ Name: 'Sudo and Sudo Caching', Achieved: 1, Possible: 2 }],
    },
    { Name: 'Defense Evasion' },
    { Name: 'Impact' },
    { Name: 'Other', Techniques: [{ Id: 'T9999', Achieved: 0 }] },
  ]);

  async function csv(table: any) {
    const url = server.url + toRequest(exportReport, { eventId, table }).url;
    return (await fetch(url, { headers: { authorization: `Bearer ${manager.token}` } })).text();
  }
  expect(await csv('standings')).toContain(`1,"'=1+1",290,2,0,0`);
  expect(await csv('timeline')).toContain(`,-20,,"'@SUM(A1)\nagain"`);
  for (const table of ['tasks', 'submissions']) expect(await csv(table)).toContain(`,"'=1+1",`);

  const theirs = (input = {}) => rival.call(getReport, { eventId, ...input });
  await expect(theirs()).rejects.toThrow('when the event ends');
  await manager.call(control.freezeScores, { eventId });
  server.advanceClock(HOUR_MS);
  await expect(theirs()).rejects.toThrow('when the scores are revealed');
  await manager.call(control.revealScores, { eventId });
  await expect(theirs({ teamId })).rejects.toMatchObject({ code: 'forbidden' });
  expect((await theirs()).Teams).toMatchObject([{ Name: 'Rivals', Rank: 2 }]);
  expect(JSON.stringify(await theirs())).not.toContain('=1+1');
});
