// Scores under a clock that steps back, a fault of ours and private scoring, and what every view calls solved.
import { expect, onTestFinished, test } from 'vitest';
import { anEvent, HOUR_MS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import * as control from '../../../contract/exercises/scoring/control.ts';
import { getScoreboard, revealHint } from '../../../contract/exercises/scoring/endpoints.ts';
import { getReport } from '../../../contract/exercises/scoring/report.ts';
import { recordRounds } from './record.ts';

const server = useTestServer();
const MINUTE_MS = 60_000;

const aFlag = (Name: string, rules = {}) => ({ Name, Value: 100, CorrectAnswers: [Name], ...rules });
const UPTIME: any = { Name: 'Uptime', Value: 5, Kind: 'rounds' };

function stepClock(ms: number) {
  server.advanceClock(ms);
  onTestFinished(() => server.advanceClock(-ms));
}

/** Stores one round after another, with these teams' outcomes. */
function roundsOf({ eventId, Flags }: Awaited<ReturnType<typeof anEvent>>) {
  let round = 0;
  return (...outcomes: [{ teamId: string }, any][]) => {
    const shared = { flagId: Flags[0]!.FlagId, round: ++round, at: server.services.now(), detail: 'Why' };
    const results = outcomes.map(([{ teamId }, outcome]) => ({ ...shared, teamId, outcome }));
    return recordRounds(server.services, eventId, results);
  };
}

test('a round lost through our fault repeats the last judged outcome, and a pause repeats nothing', async () => {
  const event = await anEvent(server, { flags: [UPTIME] });
  const [up, down, late] = [
    await event.addTeam('Up'),
    await event.addTeam('Down'),
    await event.addTeam('Late'),
  ];
  const play = roundsOf(event);
  const outage = () => play([up, 'void'], [down, 'void'], [late, 'void']);
  await play([up, 'failed'], [down, 'passed']);
  await play([up, 'passed'], [down, 'failed']);
  await outage();
  await event.manager.call(control.pauseEvent, event);
  await outage();
  await event.manager.call(control.resumeEvent, event);
  await server.restart();
  await outage();

  const records = [];
  for (const team of [up, down, late]) records.push((await team.scores()).Flags[0]!.Rounds);
  expect(records).toMatchObject([
    { Passed: 3, Failed: 1, Void: 1 },
    { Passed: 1, Failed: 3, Void: 1 },
    { Passed: 0, Failed: 0, Void: 3 },
  ]);
  expect((await event.scores()).Scores.map(({ Points }) => Points)).toEqual([15, 5, 0]);
});

test('the Scoring tab, the report and the player agree that a task is solved from its first passed round', async () => {
  const event = await anEvent(server, { flags: [UPTIME, aFlag('door')] });
  const [up, down] = [await event.addTeam('Up'), await event.addTeam('Down')];
  const play = roundsOf(event);
  await up.submit('door');
  for (const outcome of ['passed', 'passed', 'failed']) await play([up, outcome], [down, 'failed']);

  const { Scores } = await event.scores({ admin: true });
  const ticks = async (team: typeof up) => (await team.scores()).Flags.filter(({ Submitted }) => Submitted);
  expect([
    Scores.map(({ Solves }) => Solves!.length),
    (await event.manager.call(getReport, { eventId: event.eventId })).Teams.map(({ Solved }) => Solved),
    [(await ticks(up)).length, (await ticks(down)).length],
  ]).toEqual(Array(3).fill([2, 0]));
  expect(Scores[0]!.Solves!.map(({ Points }) => Points)).toEqual([100, 10]);
});

test('ties, the first solve and the cost of a hint go by what came first, when the clock steps back', async () => {
  const flags = [aFlag('tie'), aFlag('race', { FirstSolveBonus: 7, Hint: 'Run', HintCost: 30 })];
  const event = await anEvent(server, { flags });
  const { eventId, manager, Flags } = event;
  // Their names are in the opposite order, so that equal times would not pass either.
  const [first, second, third] = [
    await event.addTeam('Z'),
    await event.addTeam('Y'),
    await event.addTeam('X'),
  ];
  const standings = async () => (await event.scores()).Scores.map(({ Name, Points }) => `${Name} ${Points}`);

  await first.submit('tie');
  stepClock(-5 * MINUTE_MS);
  await second.submit('tie');
  stepClock(-5 * MINUTE_MS);
  await server.restart();
  await manager.call(control.grantSolve, { eventId, teamId: third.teamId, flagId: Flags[0]!.FlagId });
  expect(await standings()).toEqual(['Z 100', 'Y 100', 'X 100']);

  await first.submit('race');
  await second.call(revealHint, { eventId, flagId: Flags[1]!.FlagId });
  stepClock(-5 * MINUTE_MS);
  await second.submit('race');
  stepClock(-5 * MINUTE_MS);
  await manager.call(control.giveAward, { eventId, teamId: third.teamId, points: 70, reason: 'Style' });
  expect(await standings()).toEqual(['Z 207', 'Y 170', 'X 170']);
});

test('a freeze does not thaw when the clock steps back', async () => {
  const event = await anEvent(server);
  const red = await event.addTeam('Red');
  await event.manager.call(control.freezeScores, { eventId: event.eventId });
  await red.submit('flag{root}');
  stepClock(-MINUTE_MS);
  await red.submit('flag{foothold}');
  expect((await server.anonymous(getScoreboard, event)).Scores[0]!.Points).toBe(0);
});

test.each([{ privateScoring: true }, { course: true }])(
  "with %o, nothing that a participant reads depends on others' solves",
  async (settings) => {
    const rules = { Decay: { Function: 'linear', Rate: 10, Minimum: 1 }, FirstSolveBonus: 7 };
    const event = await anEvent(server, { flags: ['ours', 'theirs'].map((name) => aFlag(name, rules)) });
    await event.update(settings);
    const [player, ...rivals] = [
      await event.addTeam('A'),
      await event.addTeam('B'),
      await event.addTeam('C'),
    ];
    await player!.submit('ours');
    const read = async () => [await player!.scores(), await player!.submit('ours')];
    const before = await read();

    for (const rival of rivals) for (const flag of ['ours', 'theirs']) await rival.submit(flag);
    expect(await read()).toEqual(before);
    expect((await player!.submit('theirs')).Msg).toBe(
      'Correct! You solved theirs for 100 points, before decay.',
    );

    stepClock(2 * HOUR_MS);
    const { Teams, Tasks, Timeline } = await player!.call(getReport, { eventId: event.eventId });
    expect([Teams[0]!.Points, Tasks.map(({ Value }) => Value), Timeline.map(({ Points }) => Points)]).toEqual(
      [200, [100, 100], [100, 100]],
    );
    const { Scores } = await event.scores({ admin: true });
    expect(Scores.find(({ Name }) => Name === 'A')!.Points).toBe(80 + 7 + 80);
  },
);

test('a revoked solve stays in the log, with who took it away, beside the solve that follows', async () => {
  const event = await anEvent(server, {
    flags: [aFlag('door', { CorrectAnswers: ['a', 'b'], RequireAll: true })],
  });
  const { eventId, manager, Flags } = event;
  const red = await event.addTeam('Red');
  const log = async (result?: 'revoked') =>
    (await manager.call(control.listSubmissions, { eventId, result })).Submissions;
  const solve = { eventId, teamId: red.teamId, flagId: Flags[0]!.FlagId };
  for (const text of ['a', 'wrong', 'b']) await red.submit(text);
  const [solved, wrong, part] = await log();

  for (let times = 0; times < 2; times++) await manager.call(control.revokeSolve, solve);
  await manager.call(control.grantSolve, solve);
  const revocation = { RevokedBy: manager.email, RevokedAt: expect.any(Number) };
  const revoked = { ...solved, Result: 'revoked', ...revocation };
  expect(await log()).toMatchObject([{ Result: 'granted' }, revoked, wrong!, { ...part, ...revocation }]);
  expect(await log('revoked')).toEqual([revoked]);
});
