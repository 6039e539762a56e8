import { afterEach, expect, test, vi } from 'vitest';
import { HOUR_MS } from '../../../../test/support/events.ts';
import { finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import { deleteTeam } from '../../../contract/exercises/events/teams.ts';
import * as api from '../../../contract/exercises/team-ranges/endpoints.ts';
import { removeUsers } from '../../../contract/people/users/endpoints.ts';
import { getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { revertToSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { launchIfQueued } from './launch.ts';
import { tendTeamRanges } from './settings.ts';

const server = useTestServer();
afterEach(() => {
  server.provider.before = undefined;
  vi.restoreAllMocks();
});

const gone = (vpcId: string) => until('the range is gone', () => !server.provider.ranges.has(vpcId), 30_000);

test('an unforeseen failure is shown on its team, and the queue goes on', async () => {
  const event = await anEventWithRanges(server);
  for (const name of ['A', 'B']) await event.addTeam(name);
  vi.spyOn(server.provider, 'shortage').mockRejectedValueOnce(new Error('Cannot read /var/lib/private'));

  await event.act('launch');
  const [failed] = await event.reach('Failed', 'Ready');
  expect(failed?.Failure).toBe("The launch failed. The server's log says why.");
  await event.act('launch');
  await event.reach('Ready', 'Ready');
});

test('a team whose launch was called off after the queue picked it gets no range', async () => {
  const event = await anEventWithRanges(server);
  const red = await event.addTeam('Red');
  await launchIfQueued(server.services, { eventId: event.eventId, id: red.teamId });
  expect((await event.list()).Teams).toMatchObject([{ State: 'Not launched' }]);
});

test('a refused reset names no system that the team has yet to find', async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  const red = await event.addTeam('Red');
  await manager.call(api.updateTeamRangeSettings, { eventId, selfReset: true });
  const { VpcId } = await red.call(api.launchTeamRange, red);
  await event.reach('Ready');
  const { Systems } = await manager.call(getRange, { vpcId: VpcId });
  const { InstanceId } = Systems.find(({ Name }) => Name === 'target')!;

  const { reached, release } = server.provider.hold(({ systemId }) => systemId === InstanceId);
  const reverting = await manager.call(revertToSnapshot, { VpcId, InstanceId, SnapId: 'original' });
  await reached;
  await expect(red.call(api.resetOwnRange, { eventId })).rejects.toMatchObject({
    code: 'wrong_state',
    message: "The range cannot be reset now. Try again in a moment, or ask the event's manager.",
  });
  release();
  await finished(manager.call, reverting);
});

test("an individual's range outlasts their account, until their team is deleted", async () => {
  const event = await anEventWithRanges(server);
  const alone = await event.addPlayer();
  const { VpcId } = await alone.call(api.launchTeamRange, alone);
  await event.reach('Ready');
  await event.manager.call(removeUsers, { userIds: [alone.userId] });
  expect((await event.list()).Teams).toMatchObject([
    { VpcId, State: 'Ready', Name: expect.not.stringContaining('@') },
  ]);
  await event.manager.call(deleteTeam, { eventId: event.eventId, teamId: alone.teamId });
  await gone(VpcId);
});

test('a cleanup that fails is tried again an hour later', async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  const red = await event.addTeam('Red');
  const { VpcId: vpcId } = await red.call(api.launchTeamRange, red);
  await event.reach('Ready');
  const read = () => manager.call(getRange, { vpcId });

  server.provider.before = ({ verb }) =>
    verb === 'removeRange' ? Promise.reject(new Error('Stuck fast')) : undefined;
  await manager.call(deleteTeam, { eventId, teamId: red.teamId });
  await until('the deletion has failed', async () => (await read()).State === 'Failed');
  server.provider.before = undefined;
  await tendTeamRanges.run(server.services, {});
  expect((await read()).State).toBe('Failed');

  server.advanceClock(HOUR_MS + 60_000);
  await tendTeamRanges.run(server.services, {});
  await gone(vpcId);
});
