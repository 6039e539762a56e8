import { describe, expect, test } from 'vitest';
import { anEvent } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { createClient } from '../../../contract/client.ts';
import { joinEvent, previewJoin, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import * as api from '../../../contract/exercises/events/teams.ts';
import { submitFlag } from '../../../contract/exercises/scoring/endpoints.ts';
import { listUsers, removeUsers } from '../../../contract/people/users/endpoints.ts';

const server = useTestServer();

async function roster({ eventId, manager }: Awaited<ReturnType<typeof anEvent>>, input = {}) {
  const { teams } = await manager.call(api.listTeams, { eventId, ...input });
  return Object.fromEntries(teams.map(({ Name, Members }) => [Name, Members.map(({ Email }) => Email)]));
}

test('team names are unique without regard to case, and have 1 to 64 characters', async () => {
  const { eventId, manager } = await anEvent(server);
  const add = (name: string) => manager.call(api.addTeam, { eventId, name });
  const { TeamId: teamId } = await add('Équipe');
  await add('x'.repeat(64));

  await expect(add('éQUIPE')).rejects.toMatchObject({
    code: 'conflict',
    fields: { name: expect.any(String) },
  });
  for (const name of [' ', 'x'.repeat(65)])
    await expect(add(name)).rejects.toMatchObject({ code: 'invalid_input' });
  await manager.call(api.renameTeam, { eventId, teamId, name: 'ÉQUIPE' });
  await expect(manager.call(api.renameTeam, { eventId, teamId, name: 'X'.repeat(64) })).rejects.toMatchObject(
    { code: 'conflict' },
  );
});

test('a team is added with all its members, or not at all', async () => {
  const event = await anEvent(server);
  const add = (name: string, ...emails: string[]) =>
    event.manager.call(api.addTeam, { eventId: event.eventId, name, emails });
  await add('Blue', 'di@whole.test');
  await expect(add('Red', 'ed@whole.test', 'di@whole.test')).rejects.toThrow('Already on the team Blue');
  expect(await roster(event)).toEqual({ Blue: ['di@whole.test'] });
  expect((await add('Red', 'ed@whole.test')).invites).toMatchObject([{ email: 'ed@whole.test' }]);
});

test('a person is on one team, and what is not of this event or organisation is not found', async () => {
  const [event, other] = [await anEvent(server), await anEvent(server)];
  const [red, blue, foreign] = [
    await event.addTeam('Red'),
    await event.addTeam('Blue'),
    await other.addTeam('Red'),
  ];

  await expect(event.addPlayer(blue.teamId, red)).rejects.toMatchObject({ code: 'conflict' });
  await expect(event.addPlayer(foreign.teamId)).rejects.toThrow('could not find team');
  await expect(event.addPlayer(red.teamId, foreign)).rejects.toThrow('could not find user');
  expect(await roster(event, { search: blue.email })).toEqual({ Blue: [blue.email] });
});

test('points stay with the team when a member moves or leaves', async () => {
  const event = await anEvent(server);
  const { eventId, manager } = event;
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  await red.submit('flag{root}');

  await manager.call(api.moveParticipant, { eventId, userId: red.userId, teamId: blue.teamId });
  await red.submit('flag{foothold}');
  await manager.call(api.removeParticipant, { eventId, userId: red.userId });

  expect((await event.scores()).Scores).toMatchObject([
    { Name: 'Red', Points: 30 },
    { Name: 'Blue', Points: 10 },
  ]);
  await expect(red.submit('flag{root}')).rejects.toThrow('could not find event');
});

test("a deleted account leaves its events at once, and an ended one keeps an individual's result", async () => {
  const running = await anEvent(server);
  const { manager } = running;
  const over = await anEvent(server, { manager, hours: [-2, 1] });
  const [red, alone] = [await running.addTeam('Red'), await running.addPlayer()];
  await (await over.addPlayer(undefined, alone)).submit('flag{root}');
  await server.services.db.updateTable('users').set({ name: 'Ada' }).where('id', '=', alone.userId).execute();
  await over.addTeam('ada');
  await over.update({ end: new Date(server.services.now().getTime() - 1000).toISOString() });
  expect((await running.scores({ search: red.email })).Scores).toHaveLength(1);

  await manager.call(removeUsers, { userIds: [red.userId, alone.userId] });
  expect(await roster(running)).toEqual({ Red: [] });
  expect((await running.scores({ search: red.email })).Scores).toEqual([]);
  expect((await over.scores()).Scores[0]).toMatchObject({ Name: 'Ada 1', Points: 30 });
  await manager.call(api.addParticipant, { eventId: running.eventId, email: alone.email });
});

test('a new address is invited, and known ones are suggested by their start', async () => {
  const event = await anEvent(server);
  const { eventId, manager } = event;
  for (const email of ['mary@suggest.test', 'rosemary@suggest.test'])
    await server.addUser({ organisationId: manager.organisationId, email });

  const { invites } = await manager.call(api.addParticipant, { eventId, email: ' Marie@Suggest.test' });
  expect(invites).toMatchObject([{ email: 'marie@suggest.test', temporaryPassword: expect.any(String) }]);
  expect((await manager.call(api.listTeams, { eventId })).teams).toMatchObject([
    { Name: 'marie@suggest.test', Individual: true },
  ]);
  expect((await manager.call(api.suggestParticipants, { eventId, search: 'MAR' })).Users).toMatchObject([
    { Email: 'mary@suggest.test' },
  ]);
});

test('a pasted list makes teams and accounts, names what it left out, and can be pasted again', async () => {
  const event = await anEvent(server);
  const [blue, foreign] = [await event.addTeam('Blue'), await server.addUser()];
  const list = `a@paste.test, Red\nb@paste.test\tRED\nc@paste.test\nnobody\n${blue.email}, Red\n${foreign.email}, Red`;
  const paste = () => event.manager.call(api.importParticipants, { eventId: event.eventId, list });

  expect(await paste()).toMatchObject({
    Added: 3,
    invites: [{}, {}, {}],
    Skipped: [
      { Entry: 'nobody', Reason: 'Not an email address' },
      { Entry: blue.email, Reason: 'Already on the team Blue' },
      { Entry: foreign.email, Reason: 'This address has an account in another organisation' },
    ],
  });
  expect(await paste()).toMatchObject({ Added: 3, invites: [] });
  expect(await roster(event)).toEqual({
    Blue: [blue.email],
    Red: ['a@paste.test', 'b@paste.test'],
    'c@paste.test': ['c@paste.test'],
  });
});

describe('joining by code', () => {
  async function anOpenEvent(teamSizeLimit: number, hours?: [number, number]) {
    const event = await anEvent(server, { hours });
    const { JoinCode } = await event.manager.call(setJoinLink, {
      eventId: event.eventId,
      enabled: true,
      teamSizeLimit,
    });
    return { event, code: JoinCode! };
  }
  const account = (email: string) => ({ name: 'Ada', email, password: 'Tilt-yard-1' });

  test('makes an ordinary account that can score, however the code is typed', async () => {
    const { event, code } = await anOpenEvent(2);
    const typed = code.toLowerCase().replaceAll('-', ' ');
    const { token } = await server.anonymous(joinEvent, {
      code: typed,
      teamName: 'Red',
      account: account('ada@join.test'),
    });

    const call = createClient({ baseUrl: server.url, token });
    expect(await call(submitFlag, { eventId: event.eventId, flag: 'flag{root}' })).toMatchObject({
      FlagStatus: 'new',
    });
    await expect(call(listUsers, {})).rejects.toMatchObject({ code: 'forbidden' });
    await expect(
      server.anonymous(joinEvent, { code, account: account('ada@join.test') }),
    ).rejects.toMatchObject({ fields: { 'account.email': expect.any(String) } });
  });

  test('never overfills a team, and a refused newcomer is left without an account', async () => {
    const { event, code } = await anOpenEvent(2);
    const users = await Promise.all(
      [1, 2, 3, 4, 5].map(() => server.addUser({ organisationId: event.manager.organisationId })),
    );
    const { TeamCode: teamCode } = await users.pop()!.call(joinEvent, { code, teamName: 'Red' });
    await Promise.allSettled(users.map(({ call }) => call(joinEvent, { code, teamCode })));
    expect((await roster(event)).Red).toHaveLength(2);

    const late = { code, account: account('late@join.test') };
    await expect(server.anonymous(joinEvent, { ...late, teamCode })).rejects.toThrow('Red is full');
    await server.anonymous(joinEvent, late);
  });

  test("leads into no individual's team, and stops once revoked or ended", async () => {
    const { event, code } = await anOpenEvent(4);
    const alone = await event.addPlayer();
    const { call } = await server.addUser({ organisationId: event.manager.organisationId });
    await expect(call(joinEvent, { code, teamName: alone.email })).rejects.toMatchObject({
      code: 'invalid_input',
    });

    for (const enabled of [false, true])
      await event.manager.call(setJoinLink, { eventId: event.eventId, enabled });
    await expect(call(joinEvent, { code })).rejects.toMatchObject({ code: 'not_found' });
    await expect(
      server.anonymous(previewJoin, { code: (await anOpenEvent(4, [-2, -1])).code }),
    ).rejects.toThrow('Event has ended.');
  });
});
