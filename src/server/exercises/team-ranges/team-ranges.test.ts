import { afterEach, expect, test } from 'vitest';
import { HOUR_MS } from '../../../../test/support/events.ts';
import { finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges, dynamicFlag } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import { deleteEvent, updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import { deleteTeam, moveParticipant, removeParticipant } from '../../../contract/exercises/events/teams.ts';
import * as api from '../../../contract/exercises/team-ranges/endpoints.ts';
import { getRange, listRanges } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { saveRangeSettings, setLimits } from '../../../contract/ranges/lifecycle/settings.ts';
import { autoOff } from '../../ranges/lifecycle/settings.ts';
import { tendTeamRanges } from './settings.ts';

const server = useTestServer();
afterEach(() => void Object.assign(server.provider, { before: undefined, short: undefined }));

const refusal = (code: string, message?: string) => ({ code, ...(message && { message }) });
const tend = () => tendTeamRanges.run(server.services, {});
const gone = (vpcId: string) => until('the range is gone', () => !server.provider.ranges.has(vpcId));

test('members who launch at once get one range, closed to the Internet, with Limited permission', async () => {
  const event = await anEventWithRanges(server);
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  const own = { EventId: event.eventId };
  expect(await red.call(api.getRangeDetails, own)).toMatchObject({
    TeamId: red.teamId,
    SelfLaunch: true,
    Pending: false,
    Systems: [],
  });

  const launches = await Promise.all([1, 2, 3, 4].map(() => red.call(api.launchTeamRange, red)));
  const vpcId = launches[0]!.VpcId;
  expect(new Set(launches.map(({ VpcId }) => VpcId)).size).toBe(1);
  await event.reach('Not launched', 'Ready');

  const range = await red.call(api.getRangeDetails, own);
  expect(range).toMatchObject({ VpcId: vpcId, EventName: 'Spring cup', Internet: false, Scoring: true });
  expect(range.abilities).toMatchObject({ canAccess: true, canView: false });
  expect(range.Systems.map(({ Name, InstanceId }) => [Name, InstanceId])).toEqual([
    ['kali', range.ParticipantInstanceId],
  ]);
  expect((await red.call(listRanges, {})).labs).toMatchObject([
    { vpcId, TeamId: red.teamId, TeamSim: false },
  ]);
  await expect(blue.call(getRange, { vpcId })).rejects.toMatchObject(refusal('range_not_found'));
  expect((await event.manager.call(getRange, { vpcId })).Systems).toHaveLength(3);

  await event.manager.call(api.updateTeamRangeSettings, { ...event, selfLaunch: false, internet: true });
  expect((await red.call(getRange, { vpcId })).Internet).toBe(true);
  await expect(blue.call(api.launchTeamRange, blue)).rejects.toMatchObject(refusal('forbidden'));
});

test('access begins at the start, and follows the team', async () => {
  const event = await anEventWithRanges(server, { hours: [1, 3] });
  const { eventId, manager } = event;
  const [red, blue] = [await event.addTeam('Red'), await event.addTeam('Blue')];
  await expect(red.call(api.launchTeamRange, red)).rejects.toThrow('Event has not started.');
  await event.act('launch');
  const [blues, reds] = (await event.reach('Ready', 'Ready')).map(({ VpcId }) => VpcId);
  const open = async () => (await red.call(listRanges, {})).labs.map(({ vpcId }) => vpcId);

  expect(await open()).toEqual([]);
  expect(await red.call(api.getRangeDetails, { EventId: eventId })).not.toHaveProperty('VpcId');
  server.advanceClock(HOUR_MS);
  expect(await open()).toEqual([reds]);
  await manager.call(moveParticipant, { eventId, teamId: blue.teamId, userId: red.userId });
  expect(await open()).toEqual([blues]);
  await manager.call(removeParticipant, { eventId, userId: red.userId });
  expect(await open()).toEqual([]);

  await manager.call(deleteTeam, { eventId, teamId: red.teamId });
  await gone(reds!);
  expect(server.provider.ranges.has(blues!)).toBe(true);
  await manager.call(deleteEvent, { eventId });
  await gone(blues!);
});

test('a manager stops, starts, resets and deletes all ranges or one, and a team resets its own if allowed', async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  const red = await event.addTeam('Red');
  await event.addTeam('Blue');
  expect(await event.act('launch')).toMatchObject({ Started: 2 });
  const [, { VpcId: vpcId }] = (await event.reach('Ready', 'Ready')) as any;
  const systems = (await manager.call(getRange, { vpcId })).Systems.filter(({ AdminBox }) => !AdminBox);
  const disks = () =>
    systems.map(({ InstanceId }) => server.provider.system(vpcId, InstanceId)!.spec.diskGeneration);
  const [first] = disks() as [number];

  await event.act('stop', red.teamId);
  await event.reach('Ready', 'Stopped');
  await expect(event.act('stop', red.teamId)).rejects.toThrow('The range is stopped');
  expect(await event.act('launch')).toMatchObject({ Started: 1 });
  await event.reach('Ready', 'Ready');
  expect(await event.act('reset')).toMatchObject({ Started: 2, Refused: [] });
  await event.reach('Ready', 'Ready');
  expect(disks()).toEqual([first + 1, first + 1]);

  const reset = (index: number) =>
    red.call(api.resetOwnRange, { eventId, InstanceId: systems[index]!.InstanceId });
  await expect(reset(0)).rejects.toMatchObject(refusal('forbidden'));
  await manager.call(api.updateTeamRangeSettings, { eventId, selfReset: true });
  await expect(reset(1)).rejects.toMatchObject(refusal('system_not_found'));
  await reset(0);
  await event.reach('Ready', 'Ready');
  expect(disks()).toEqual([first + 2, first + 1]);

  await event.act('delete');
  await event.reach('Not launched', 'Not launched');
});

test('a launch that does not fit is shown on its team, and a rehearsal says so beforehand', async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  for (const name of ['A', 'B', 'C']) await event.addTeam(name);
  const operator = await server.addUser({ isOperator: true });
  // The template's own range takes 2, and so does each team's.
  await operator.call(setLimits, { OrganisationId: manager.organisationId, RAM: null, vCPU: 7 });

  await finished(manager.call, manager.call(api.rehearse, { eventId }));
  expect((await manager.call(api.getRehearsal, { eventId })).Rehearsal?.Report).toMatchObject({
    OtherTeams: 2,
    RoomFor: 1,
    Fits: false,
    Demands: [{ Resource: 'vCPU limit', PerTeam: 2, Needed: 4, Available: 3 }],
  });

  await event.act('launch');
  expect((await event.reach('Ready', 'Ready', 'Failed'))[2]?.Failure).toBe('Exceeds Resource limits');
  await operator.call(setLimits, { OrganisationId: manager.organisationId, RAM: null, vCPU: null });
  await event.act('launch');
  await event.reach('Ready', 'Ready', 'Ready');
});

test('the schedule launches each team once, auto-off waits for the end, and cleanup for its delay', async () => {
  const event = await anEventWithRanges(server, { hours: [2, 10] });
  const { eventId, manager } = event;
  const red = await event.addTeam('Red');
  await event.update({ labCleanupDelay: 7 });
  await manager.call(api.updateTeamRangeSettings, { eventId, launchLeadMinutes: 30 });
  expect((await event.list()).Counts['Not launched']).toBe(1);

  server.advanceClock(1.6 * HOUR_MS);
  await tend();
  await event.reach('Ready');
  await event.act('delete');
  await event.reach('Not launched');
  await event.addTeam('Late');
  await tend();
  const [{ VpcId }] = (await event.reach('Ready', 'Not launched')) as any;

  await finished(manager.call, manager.call(saveRangeSettings, { VpcId, AutoOff: 2 }));
  const idleFor = async (hours: number) => {
    server.advanceClock(hours * HOUR_MS);
    await autoOff.run(server.services, {});
    await tend();
    return (await event.list()).Teams[0]?.State;
  };
  expect(await idleFor(8)).toBe('Ready');
  expect((await red.submit('flag{root}')).FlagStatus).toBe('new');
  await event.update({ end: new Date(server.services.now().getTime() + 3 * HOUR_MS).toISOString() });
  expect(await idleFor(4.5)).toBe('Ready');
  await idleFor(1);
  await event.reach('Stopped', 'Not launched');

  expect(await idleFor(6 * 24)).toBe('Stopped');
  await idleFor(24);
  await gone(VpcId);
  expect((await event.scores()).Scores[0]).toMatchObject({ Name: 'Red', Points: 30 });
});

// Nothing answers on the fake provider, so here every planting fails. `test/conformance` has those that succeed.
test('a failed planting is shown for its team, resumed after a restart, and tried again only when asked', async () => {
  const flags = [
    dynamicFlag('Loot', 'echo secret-script'),
    dynamicFlag('Lost', 'true', { System: '10.10.0.99' }),
  ];
  const event = await anEventWithRanges(server, { flags });
  const { eventId, manager } = event;
  const red = await event.addTeam('Red');
  const { reached, release } = server.provider.hold(({ verb }) => verb === 'dial');
  const { VpcId } = await red.call(api.launchTeamRange, red);
  const attempts = () =>
    server.provider.calls.filter(({ verb, rangeId }) => verb === 'dial' && rangeId === VpcId).length;
  await reached;
  await event.reach('Planting flags');
  expect(await red.call(getRange, { vpcId: VpcId })).toMatchObject({
    State: 'configuring systems',
    Pending: true,
  });

  const stopping = server.services.reconciler.stop();
  release();
  await stopping;
  await server.restart();
  expect((await event.reach('Failed'))[0]?.Flags).toEqual({ Planted: 0, Failed: 2, Total: 2 });
  expect(attempts()).toBe(2);
  expect((await manager.call(api.listPlantings, { eventId, teamId: red.teamId })).Plantings).toMatchObject([
    { Name: 'Loot', SystemName: 'target', Failure: 'Nothing listens on 10.10.0.20:22' },
    { Name: 'Lost', Failure: 'No system in the range has the address 10.10.0.99' },
  ]);
  expect(JSON.stringify(await red.call(api.getRangeDetails, { EventId: eventId }))).not.toMatch(
    /secret|flag\{/,
  );

  await event.act('plant', red.teamId);
  await event.reach('Failed');
  expect(attempts()).toBe(3);

  const [loot] = event.Flags;
  await manager.call(updateEventFlags, { eventId, flags: [{ ...loot!, Name: 'Renamed' }] });
  expect((await event.list()).Teams[0]).toMatchObject({ State: 'Failed', Flags: { Failed: 1, Total: 1 } });
  await manager.call(updateEventFlags, { eventId, flags: [{ ...loot!, ...dynamicFlag('Loot', 'another') }] });
  await event.reach('Failed');
  expect(attempts()).toBe(4);
  await manager.call(updateEventFlags, {
    eventId,
    flags: [{ ...loot!, Dynamic: false, CorrectAnswers: ['a'] }],
  });
  await event.reach('Ready');
});
