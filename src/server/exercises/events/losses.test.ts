import { expect, test } from 'vitest';
import { anEvent, HOUR_MS, TWO_FLAGS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges, dynamicFlag } from '../../../../test/support/team-ranges.ts';
import { snapshotOf } from '../../../../test/support/templates.ts';
import { until } from '../../../../test/support/waiting.ts';
import { getEvent, updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import { getHoldings, listTeams, moveParticipant } from '../../../contract/exercises/events/teams.ts';
import { giveAward, pauseEvent } from '../../../contract/exercises/scoring/control.ts';
import { listRanges } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { tendTeamRanges } from '../team-ranges/settings.ts';

const server = useTestServer();
const hoursAgo = (hours: number) => new Date(server.services.now().getTime() - hours * HOUR_MS).toISOString();

test('settings that make cleanup due at once delete no range until that is confirmed', async () => {
  const event = await anEventWithRanges(server, { hours: [-1000, 1] });
  await event.addTeam('Red');
  await event.act('launch');
  const vpcId = (await event.reach('Ready'))[0]!.VpcId!;
  const { EndTime } = await event.manager.call(getEvent, event);
  const refusal = "This would delete a team's range at once";

  await expect(event.update({ end: hoursAgo(15 * 24) })).rejects.toThrow(refusal);
  await expect(event.update({ end: hoursAgo(1), labCleanupDelay: 0 })).rejects.toThrow(refusal);
  expect(await event.manager.call(getEvent, event)).toMatchObject({ EndTime, LabCleanupDelay: 14 });
  await event.update({ end: hoursAgo(8 * 24) });
  await expect(event.update({ labCleanupDelay: 7 })).rejects.toThrow(refusal);
  await tendTeamRanges.run(server.services, {});
  expect((await event.list()).Teams).toMatchObject([{ State: 'Ready' }]);

  await event.update({ labCleanupDelay: 7, deleteRanges: true });
  await until('the range is gone', () => !server.provider.ranges.has(vpcId));
});

test('an event without ranges ends without a question, unless it is paused', async () => {
  const [plain, paused] = [await anEvent(server), await anEvent(server)];
  const ending = { end: hoursAgo(0.5), labCleanupDelay: 0 };
  await plain.update(ending);
  await paused.manager.call(pauseEvent, paused);
  await expect(paused.update(ending)).rejects.toThrow('A paused event cannot end');
});

test("an individual's points and range outlast a move into a team, and can be gone back to", async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  const [blue, ada, idle] = [await event.addTeam('Blue'), await event.addPlayer(), await event.addPlayer()];
  await server.services.db.updateTable('users').set({ name: 'Ada' }).where('id', '=', ada.userId).execute();
  await ada.submit('flag{root}');
  await manager.call(giveAward, { eventId, teamId: ada.teamId, points: 5, reason: 'Style' });
  await event.act('launch', ada.teamId);
  const ready = await until('it is ready', async () => (await event.list({ state: 'Ready' })).Teams[0]);
  await snapshotOf(manager.call, ready.VpcId!);

  for (const { userId } of [ada, idle])
    await manager.call(moveParticipant, { eventId, userId, teamId: blue.teamId });
  expect((await manager.call(listTeams, { eventId })).teams).toMatchObject([
    { Name: 'Ada', Members: [], VpcId: ready.VpcId },
    { Name: 'Blue', Members: [{}, {}, {}] },
  ]);
  expect((await event.scores()).Scores[0]).toMatchObject({ Name: 'Ada', Points: 35 });
  expect((await ada.call(listRanges, {})).labs).toEqual([]);

  const held = { Solves: 1, Awards: 1, Rounds: 0, Ranges: 1, Snapshots: 1 };
  expect(await manager.call(getHoldings, { eventId })).toMatchObject({ ...held, Teams: 2 });
  expect(await manager.call(getHoldings, { eventId, teamId: ada.teamId })).toMatchObject({
    ...held,
    Teams: 1,
  });
  expect(await manager.call(getHoldings, { eventId, teamId: blue.teamId })).toMatchObject({
    Solves: 0,
    Ranges: 0,
  });

  await manager.call(moveParticipant, { eventId, userId: ada.userId, teamId: ada.teamId });
  expect((await ada.call(listRanges, {})).labs).toMatchObject([{ vpcId: ready.VpcId }]);
});

test('a task that needs a range is not saved without a template, and its template is not taken away', async () => {
  const checked = {
    Name: 'Web',
    Kind: 'check' as const,
    Check: { Type: 'open', System: '10.10.0.20', Port: 80 } as const,
  };
  const [plain, ranged] = [await anEvent(server), await anEventWithRanges(server)];
  for (const flag of [dynamicFlag('Loot', 'echo {{FLAG}}'), checked]) {
    const save = ({ manager, eventId }: typeof plain) =>
      manager.call(updateEventFlags, { eventId, flags: [...TWO_FLAGS, flag] });
    await expect(save(plain)).rejects.toThrow('needs a range for each team');
    await save(ranged);
    await expect(ranged.update({ templateId: null })).rejects.toThrow(`${flag.Name} needs a range`);
  }
  await ranged.update({ end: hoursAgo(0.5) });
  await ranged.update({ templateId: null });
});
