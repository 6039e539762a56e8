import { expect, onTestFinished, test, vi } from 'vitest';
import { outcomeOf, PASSWORD } from '../../../../test/support/accounts.ts';
import { anEvent } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import {
  getTeamCode,
  joinEvent,
  previewJoin,
  setJoinLink,
} from '../../../contract/exercises/events/joining.ts';
import { addTeam, moveParticipant } from '../../../contract/exercises/events/teams.ts';

const server = useTestServer();

/** Red was started through the link, and Blue by the manager. */
async function anOpenEvent() {
  const event = await anEvent(server);
  const { eventId, manager } = event;
  const setLink = async (enabled: boolean) =>
    (await manager.call(setJoinLink, { eventId, enabled })).JoinCode!;
  const code = await setLink(true);
  const newcomer = () => server.addUser({ organisationId: manager.organisationId });
  const founder = await newcomer();
  const red = await founder.call(joinEvent, { code, teamName: 'Red' });
  const blue = await manager.call(addTeam, { eventId, name: 'Blue' });
  return { ...event, setLink, code, newcomer, founder, red, blue };
}

test("the event's code lets nobody into a team that exists, and that team's own code does", async () => {
  const { manager, code, newcomer, founder, red, blue } = await anOpenEvent();
  const rival = await newcomer();
  const foreign = (await anOpenEvent()).red.TeamCode;
  const blues = (await manager.call(getTeamCode, { teamId: blue.TeamId })).TeamCode;
  for (const wanted of [
    { teamName: 'Red' },
    { teamName: ' rED ' },
    { teamName: 'Blue' },
    { teamName: 'Red', teamCode: code },
    { teamName: 'Red', teamCode: blues },
    { teamCode: foreign },
  ])
    expect(await outcomeOf(rival.call(joinEvent, { code, ...wanted }))).toBe('forbidden');
  expect(JSON.stringify(await rival.call(previewJoin, { code }))).not.toContain('Red');
  expect(await outcomeOf(founder.call(getTeamCode, { teamId: blue.TeamId }))).toBe('not_found');

  const typed = red.TeamCode!.toLowerCase().replaceAll('-', ' ');
  expect(await rival.call(joinEvent, { code, teamCode: typed })).toEqual(red);

  const account = { name: 'Ada', email: 'ada@codes.test', password: PASSWORD };
  expect(await server.anonymous(previewJoin, { code: blues })).toMatchObject({ TeamName: 'Blue' });
  expect(await server.anonymous(joinEvent, { code: blues, account })).toMatchObject({ TeamId: blue.TeamId });
});

test('an individual has no code', async () => {
  const { code, newcomer } = await anOpenEvent();
  const { call } = await newcomer();
  const place = await call(joinEvent, { code });
  expect(place).not.toHaveProperty('TeamCode');
  await expect(call(getTeamCode, { teamId: place.TeamId })).rejects.toThrow('Nobody can join an individual');
});

test("a team's code ends when it is replaced, when a member leaves, and with the event's link", async () => {
  const { eventId, manager, setLink, founder, red, blue } = await anOpenEvent();
  const works = async (code: string) => (await outcomeOf(server.anonymous(previewJoin, { code }))) === 'ok';
  const codeOfRed = async (renew = false) =>
    (await manager.call(getTeamCode, { teamId: red.TeamId, renew })).TeamCode;
  expect(await codeOfRed()).toBe(red.TeamCode);

  for (const end of [
    () => codeOfRed(true),
    () => manager.call(moveParticipant, { eventId, userId: founder.userId, teamId: blue.TeamId }),
    () => setLink(false).then(() => setLink(true)),
  ]) {
    const code = await codeOfRed();
    await setLink(true);
    expect(await works(code)).toBe(true);
    await end();
    expect(await works(code)).toBe(false);
  }
});

test('a join that changes nothing announces nothing, and keeps the standings in memory', async () => {
  const { eventId, code, founder, red } = await anOpenEvent();
  const { changes, contests } = server.services;
  const contest = await contests.get(eventId);
  const announcers = [vi.spyOn(changes, 'publish'), vi.spyOn(changes, 'publishSoon')];
  onTestFinished(() => void vi.restoreAllMocks());

  expect(await founder.call(joinEvent, { code, teamName: 'Red' })).toEqual(red);
  expect(
    announcers.flatMap(({ mock }) => mock.calls.map(([change]) => change)).filter(({ id }) => id === eventId),
  ).toEqual([]);
  expect(await contests.get(eventId)).toBe(contest);
});
