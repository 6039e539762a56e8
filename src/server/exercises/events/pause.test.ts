import { expect, test } from 'vitest';
import { anEvent, HOUR_MS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import { getEvent } from '../../../contract/exercises/events/endpoints.ts';
import { previewJoin, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { statusAt } from '../../../contract/exercises/events/states.ts';
import { pauseEvent, resumeEvent } from '../../../contract/exercises/scoring/control.ts';
import { getScoreboard } from '../../../contract/exercises/scoring/endpoints.ts';
import { getReport } from '../../../contract/exercises/scoring/report.ts';
import { listDocuments } from '../../../contract/ranges/documents/endpoints.ts';
import { saveRangeSettings } from '../../../contract/ranges/lifecycle/settings.ts';
import { autoOff } from '../../ranges/lifecycle/settings.ts';
import { tendTeamRanges } from '../team-ranges/settings.ts';

const server = useTestServer();
const now = () => server.services.now().getTime();

test('a pause that crosses the end opens nothing and deletes nothing, and Resume gives the time back', async () => {
  const event = await anEventWithRanges(server);
  const { eventId, manager } = event;
  const [red] = [await event.addTeam('Red')];
  await event.update({ labCleanupDelay: 0 });
  const { JoinCode } = await manager.call(setJoinLink, { eventId, enabled: true });
  await event.act('launch');
  const vpcId = (await event.reach('Ready'))[0]!.VpcId!;
  await manager.call(saveRangeSettings, { VpcId: vpcId, AutoOff: 2 });

  await manager.call(pauseEvent, { eventId });
  server.advanceClock(4 * HOUR_MS);
  for (const job of [tendTeamRanges, autoOff]) await job.run(server.services, {});
  expect((await event.list()).Teams).toMatchObject([{ State: 'Ready' }]);
  expect((await red.call(listDocuments, { eventId })).Markdown.Admin).toBeUndefined();
  await expect(red.call(getReport, { eventId })).rejects.toThrow('The report is ready when the event ends.');
  await expect(red.submit('flag{root}')).rejects.toThrow('Event is paused.');
  expect(await red.call(previewJoin, { code: JoinCode! })).toMatchObject({ JoinedEventId: eventId });
  for (const shown of [await red.call(getEvent, { eventId }), await red.call(getScoreboard, { eventId })]) {
    expect(statusAt(shown, now())).toBe('Running');
    expect(Math.round((shown.EndTime - shown.PauseTime!) / HOUR_MS)).toBe(1);
  }

  await event.addTeam('Late');
  await event.act('launch');
  await event.reach('Ready', 'Ready');

  await manager.call(resumeEvent, { eventId });
  const resumed = await red.call(getEvent, { eventId });
  expect(resumed).not.toHaveProperty('PauseTime');
  expect(Math.round((resumed.EndTime - now()) / HOUR_MS)).toBe(1);
  await red.submit('flag{root}');

  server.advanceClock(2 * HOUR_MS);
  await tendTeamRanges.run(server.services, {});
  await until('the range is gone', () => !server.provider.ranges.has(vpcId));
});

test('a pause that ends in time leaves the end where it was', async () => {
  const { eventId, manager } = await anEvent(server);
  const { EndTime } = await manager.call(getEvent, { eventId });
  await manager.call(pauseEvent, { eventId });
  server.advanceClock(HOUR_MS / 2);
  await manager.call(resumeEvent, { eventId });
  expect(await manager.call(getEvent, { eventId })).toMatchObject({ EndTime, Paused: false });
});
