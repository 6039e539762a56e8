import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { anEvent, HOUR_MS, TWO_FLAGS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { listenTo } from '../../../../test/support/streams.ts';
import { streamChanges } from '../../../contract/changes.ts';
import { getEvent, listOwnEvents, updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import { previewJoin, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { deleteTeam } from '../../../contract/exercises/events/teams.ts';
import {
  getScoreboard,
  revealHint,
  streamScoreboard,
} from '../../../contract/exercises/scoring/endpoints.ts';
import { teamFlagValues } from './load.ts';

const server = useTestServer();

const DYNAMIC = {
  Name: 'Planted',
  Value: 50,
  CorrectAnswers: ['left-over-answer'],
  Dynamic: true,
  DynamicConfig: {
    System: '10.10.0.10',
    ScriptType: 'SSH',
    Script: 'echo {{FLAG}} > /root/hiding-place',
    Credentials: { Username: 'planter', Password: 'planting-password' },
  },
};

const table = ({ Scores }: { Scores: { Name: string; Points: number }[] }) =>
  Scores.map(({ Name, Points }) => `${Name} ${Points}`);

const storedSolves = (teamId: string) =>
  server.services.db.selectFrom('solves').selectAll().where('teamId', '=', teamId).execute();

async function ownValue(eventId: string, teamId: string) {
  const [value] = (await teamFlagValues(server.services, { id: teamId, eventId })).values();
  return value!;
}

describe('submitting', () => {
  test('a flag scores once, by any of its answers, and survives a restart', async () => {
    const event = await anEvent(server);
    const red = await event.addTeam('Red');

    expect(await red.submit('FLAG{ROOT}')).toMatchObject({ FlagStatus: 'incorrect' });
    expect(await red.submit('  flag{root}\n')).toMatchObject({
      FlagStatus: 'new',
      Msg: 'Correct! You solved Root for 30 points.',
      Scores: [{ Name: 'Red', Points: 30, Rank: 1 }],
      Flags: [{ Submitted: false }, { Submitted: true }],
    });
    await server.restart();
    expect(await red.submit('flag{also-root}')).toMatchObject({
      FlagStatus: 'duplicate',
      Scores: [{ Points: 30 }],
    });
  });

  test('twenty at once from a team make one solve and no error, even with one guess allowed', async () => {
    const event = await anEvent(server);
    await event.update({ guessLimit: 1 });
    const first = await event.addTeam('Red');
    const members = [first, await event.addPlayer(first.teamId)];

    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) => members[n % 2]!.submit('flag{root}')),
    );
    expect(replies.map(({ FlagStatus }) => FlagStatus).sort()).toEqual([
      ...Array(19).fill('duplicate'),
      'new',
    ]);
    expect(await storedSolves(first.teamId)).toHaveLength(1);
    expect(table(await event.scores())).toEqual(['Red 30']);
  });

  test("nothing scores before the start or after the end, by the server's clock", async () => {
    const event = await anEvent(server, { hours: [1, 2] });
    const red = await event.addTeam('Red');
    const hint = () => red.call(revealHint, { eventId: event.eventId, flagId: event.Flags[0]!.FlagId });

    await expect(red.submit('flag{root}')).rejects.toMatchObject({
      code: 'wrong_state',
      message: 'Event has not started.',
    });
    await expect(hint()).rejects.toThrow('Event has not started.');
    expect((await red.scores()).Flags).toEqual([]);
    server.advanceClock(HOUR_MS);
    expect(await red.submit('flag{foothold}')).toMatchObject({ FlagStatus: 'new' });
    server.advanceClock(HOUR_MS);
    await expect(red.submit('flag{root}')).rejects.toMatchObject({
      code: 'wrong_state',
      message: 'Event has ended.',
    });
    expect(table(await red.scores())).toEqual(['Red 10']);
  });

  test('a manager who is on no team cannot submit', async () => {
    const event = await anEvent(server);
    await expect(event.submit('flag{root}')).rejects.toThrow('Not on a team.');
    expect((await event.scores()).TeamId).toBe('anon');
  });

  test('guessing is limited for the whole team, however parallel, and other teams go on', async () => {
    const event = await anEvent(server);
    await event.update({ guessLimit: 5 });
    const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
    const mate = await event.addPlayer(red.teamId);

    const guesses = await Promise.allSettled(Array.from({ length: 12 }, (_, n) => red.submit(`guess ${n}`)));
    expect(guesses.filter(({ status }) => status === 'fulfilled')).toHaveLength(5);
    await expect(mate.submit('flag{root}')).rejects.toMatchObject({
      code: 'rate_limited',
      message: expect.stringMatching(/^Too many wrong guesses from your team\. Try again in \d+ seconds?\.$/),
    });
    expect(await blue.submit('flag{root}')).toMatchObject({ FlagStatus: 'new' });
    const stored = server.services.db
      .selectFrom('wrongGuesses')
      .select('text')
      .where('teamId', '=', red.teamId);
    expect(await stored.execute()).toHaveLength(5);
  });

  test('a team or flag that is deleted meanwhile costs no other team its solve', async () => {
    const event = await anEvent(server);
    const { eventId, manager, Flags } = event;
    const teams = await Promise.all(['A', 'B', 'C', 'D'].map((name) => event.addTeam(name)));
    const [doomed, ...others] = teams;

    const outcomes = await Promise.allSettled([
      manager.call(deleteTeam, { eventId, teamId: doomed!.teamId }),
      manager.call(updateEventFlags, { eventId, flags: Flags.slice(1) }),
      ...teams.flatMap((team) => [team.submit('flag{foothold}'), team.submit('flag{root}')]),
    ]);
    const refusals = outcomes.flatMap((outcome) =>
      outcome.status === 'rejected' ? [outcome.reason.code] : [],
    );
    expect(refusals).not.toContain('internal');
    expect((await event.scores()).Scores.map(({ Points }) => Points)).toEqual(others.map(() => 30));
  });

  test("a dynamic flag takes the team's own value and nothing else", async () => {
    const event = await anEvent(server, { flags: [DYNAMIC] });
    const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
    const [redValue, blueValue] = [
      await ownValue(event.eventId, red.teamId),
      await ownValue(event.eventId, blue.teamId),
    ];
    expect(await ownValue(event.eventId, red.teamId)).toBe(redValue);

    for (const wrong of [blueValue, 'left-over-answer', '{{FLAG}}'])
      expect((await red.submit(wrong)).FlagStatus).toBe('incorrect');
    expect((await red.submit(redValue)).FlagStatus).toBe('new');
    server.services.contests.invalidate(event.eventId);
    expect((await blue.submit(blueValue)).FlagStatus).toBe('new');
  });
});

test('ties go to whoever got there first, and a 0-point solve does not move one', async () => {
  const event = await anEvent(server, {
    flags: [...TWO_FLAGS, { Name: 'Survey', Value: 0, CorrectAnswers: ['thanks'] }],
  });
  const [alpha, zulu, last] = [
    await event.addTeam('Alpha'),
    await event.addTeam('Zulu'),
    await event.addTeam('Mike'),
  ];
  await event.addTeam('Kilo');
  for (const [team, flag] of [
    [zulu, 'flag{root}'],
    [alpha, 'flag{root}'],
    [zulu, 'thanks'],
    [last, 'thanks'],
  ] as const) {
    server.advanceClock(1000);
    expect((await team.submit(flag)).FlagStatus).toBe('new');
  }
  expect(table(await event.scores())).toEqual(['Zulu 30', 'Alpha 30', 'Kilo 0', 'Mike 0']);
});

test('a hint is shown to the team that asked, and to no other', async () => {
  const event = await anEvent(server);
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  const mate = await event.addPlayer(red.teamId);
  const [withHint, without] = event.Flags.map(({ FlagId }) => ({ eventId: event.eventId, flagId: FlagId }));

  expect(await red.call(revealHint, withHint!)).toMatchObject({ Hint: 'Read the banner' });
  await expect(red.call(revealHint, without!)).rejects.toMatchObject({ code: 'not_found' });
  server.services.contests.invalidate(event.eventId);
  expect((await mate.scores()).Flags[0]).toMatchObject({ HasHint: true, Hint: 'Read the banner' });
  expect(JSON.stringify(await blue.scores())).not.toContain('Read the banner');
});

test('a manager searches by email, selects teams and sees their ticks', async () => {
  const event = await anEvent(server);
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  await red.submit('flag{root}');

  expect((await event.scores({ search: blue.email.toUpperCase() })).Scores).toMatchObject([
    { Name: 'Blue', Rank: 2 },
  ]);
  expect(await event.scores({ page: 2, pageSize: 1 })).toMatchObject({
    Scores: [{ Name: 'Blue' }],
    pagination: { totalPages: 2 },
  });
  expect(await event.scores({ teamIds: red.teamId })).toMatchObject({
    Chart: [{ Solves: [{ FlagId: event.Flags[1]!.FlagId, Points: 30 }] }],
    Flags: [{ SolveCount: 0 }, { SolveCount: 1 }],
  });
  expect((await red.scores({ search: blue.email })).Scores).toEqual([]);
});

describe('what a participant can read', () => {
  async function everythingReadBy(event: any, player: any) {
    const { eventId } = event;
    const { JoinCode } = await event.manager.call(setJoinLink, { eventId, enabled: true });
    const replies = [
      await player.submit('flag{foothold}'),
      await player.submit('a wrong one'),
      await player.scores({ admin: true }),
      await player.scores({ search: 'rival' }),
      await player.scores({ teamIds: (await event.scores()).Scores.map(({ TeamId }: any) => TeamId).join() }),
      await player.call(getEvent, { eventId }),
      await player.call(listOwnEvents, {}),
      await player.call(previewJoin, { code: JoinCode }),
      await player.call(getScoreboard, { eventId }).catch((error: any) => error.code),
    ];
    return JSON.stringify(replies);
  }

  test("holds no answer, script, other team's flag or other person's address", async () => {
    const event = await anEvent(server, { flags: [...TWO_FLAGS, DYNAMIC] });
    const [player, individual] = [await event.addTeam('Red'), await event.addPlayer()];
    const theirs = await ownValue(event.eventId, individual.teamId);
    const unfound = await ownValue(event.eventId, player.teamId);
    await individual.submit(theirs);

    const read = await everythingReadBy(event, player);
    expect(read).toContain(individual.teamId);
    for (const secret of [
      'flag{',
      theirs,
      unfound,
      'left-over',
      'hiding-place',
      'planter',
      'planting-password',
      individual.email,
    ])
      expect(read).not.toContain(secret);
    expect(table(await event.scores())[0]).toBe(`${individual.email} 50`);
  });

  test.each([{ privateScoring: true }, { course: true, privateScoring: false }])(
    'holds no other team with %o',
    async (settings) => {
      const event = await anEvent(server);
      const [player, rival] = [await event.addTeam('Red'), await event.addTeam('Rivals')];
      await event.update(settings);
      await rival.submit('flag{root}');

      const read = await everythingReadBy(event, player);
      expect(read).toContain(player.teamId);
      for (const trace of ['Rivals', rival.teamId, 'Rank', 'SolveCount']) expect(read).not.toContain(trace);
      await expect(server.anonymous(getScoreboard, { eventId: event.eventId })).rejects.toMatchObject({
        code: 'event_not_found',
      });
      expect(table(await event.manager.call(getScoreboard, { eventId: event.eventId }))).toEqual([
        'Rivals 30',
        'Red 10',
      ]);
    },
  );

  test('under private scoring, does not even say that another team scored', async () => {
    const event = await anEvent(server);
    const [player, rival] = [await event.addTeam('Red'), await event.addTeam('Rivals')];
    await event.update({ privateScoring: true });
    const [ours, theirs] = [
      await listenTo(server.url, streamChanges, {}, player.token),
      await listenTo(server.url, streamChanges, {}, rival.token),
    ];

    await rival.submit('flag{root}');
    await expect.poll(() => theirs.messages).toContainEqual({ topic: 'scores', id: event.eventId });
    // A stream keeps its order, so whatever was sent before this change has arrived by the time it does.
    await event.update({ name: 'Renamed' });
    await expect.poll(() => ours.messages).toContainEqual({ topic: 'event', id: event.eventId });
    expect(ours.messages.map(({ topic }) => topic)).not.toContain('scores');
  });
});

describe('the public scoreboard', () => {
  test('never shows an address, whatever a team or a person is called', async () => {
    const event = await anEvent(server);
    const individual = await event.addPlayer();
    await server.services.db
      .updateTable('users')
      .set({ name: 'ada@example.test' })
      .where('id', '=', individual.userId)
      .execute();
    await event.addTeam('grace@example.test and friends');
    await event.addTeam('h@ckers');
    expect(table(await server.anonymous(getScoreboard, { eventId: event.eventId }))).toEqual([
      'ada 0',
      'grace and friends 0',
      'h@ckers 0',
    ]);
  });

  test('is pushed whole, then by the teams that score, and whole again after an edit', async () => {
    const event = await anEvent(server);
    const { eventId } = event;
    const [, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
    const { messages } = await listenTo(server.url, streamScoreboard, { eventId });

    await expect.poll(() => messages.at(-1)).toMatchObject({ type: 'board', Board: { Scores: [{}, {}] } });
    await blue.submit('flag{root}');
    await expect
      .poll(() => messages.at(-1))
      .toMatchObject({ type: 'scores', Scores: [{ Name: 'Blue', Points: 30 }] });
    await event.manager.call(updateEventFlags, {
      eventId,
      flags: event.Flags.map((flag) => ({ ...flag, Value: 7 })),
    });
    await expect
      .poll(() => messages.at(-1))
      .toMatchObject({ type: 'board', Board: { Scores: [{ Points: 7 }, { Points: 0 }] } });
  });

  test('does not miss an edit that comes while the one before it is being loaded', async () => {
    const event = await anEvent(server);
    const { messages } = await listenTo(server.url, streamScoreboard, { eventId: event.eventId });
    const shows = (EventName: string) =>
      expect.poll(() => messages.at(-1), { timeout: 20_000 }).toMatchObject({ Board: { EventName } });
    await shows('Spring cup');

    const { contests } = server.services;
    const { get } = contests;
    const slowLoad = vi.spyOn(contests, 'get').mockImplementation(async (eventId) => {
      const loaded = await get(eventId);
      if (loaded?.event.id !== event.eventId || loaded.teams.size === 0) return loaded;
      slowLoad.mockRestore();
      await event.update({ name: 'Second' });
      return loaded;
    });
    onTestFinished(() => slowLoad.mockRestore());
    await event.addTeam('Red');
    await shows('Second');
  });

  test('closes for all but managers when scoring turns private', async () => {
    const event = await anEvent(server);
    const { eventId } = event;
    const red = await event.addTeam('Red');
    const onlooker = await listenTo(server.url, streamScoreboard, { eventId });
    const manager = await listenTo(server.url, streamScoreboard, { eventId }, event.manager.token);

    await event.update({ privateScoring: true });
    await red.submit('flag{root}');
    await expect.poll(() => JSON.stringify(manager.messages)).toContain('"Points":30');
    await expect.poll(() => onlooker.ended).toBe(true);
    expect(JSON.stringify(onlooker.messages)).not.toContain('"Points":30');
    expect((await listenTo(server.url, streamScoreboard, { eventId }, red.token)).status).toBe(404);
  });
});
