import { expect, test } from 'vitest';
import { HOUR_MS } from '../../../../test/support/events.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { anEventWithRanges } from '../../../../test/support/team-ranges.ts';
import { templateOf } from '../../../../test/support/templates.ts';
import { getEvent } from '../../../contract/exercises/events/endpoints.ts';
import { moveToVersion } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { deleteTemplate, previewUpdate, updateRange } from '../../../contract/library/templates/endpoints.ts';
import { getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';

const server = useTestServer();

/** Red has launched version 1, and the template has a version 2 since. */
async function halfLaunched() {
  const event = await anEventWithRanges(server);
  const { call } = event.manager;
  const templateId = (await call(getEvent, event)).TemplateId!;
  const [blue, red] = [await event.addTeam('Blue'), await event.addTeam('Red')];
  await event.act('launch', red.teamId);
  const reds = (await event.reach('Not launched', 'Ready'))[1]!.VpcId!;
  await templateOf(call, event.source.VpcId, { templateId });

  async function versions() {
    const teams = await event.reach('Ready', 'Ready');
    const ranges = await Promise.all(teams.map(({ VpcId }) => call(getRange, { vpcId: VpcId! })));
    return ranges.map(({ LaunchInfo }) => LaunchInfo.TemplateVersion);
  }
  return { ...event, call, templateId, blue, reds, versions };
}

test('every team gets the version of the first launch, until a manager moves all on', async () => {
  const { call, eventId, templateId, blue, reds, versions, act, list } = await halfLaunched();
  await act('launch', blue.teamId);
  expect(await versions()).toEqual([1, 1]);
  expect((await list()).Version).toEqual({ Pinned: 1, Newest: 2, RangesBehind: 2 });

  expect(await call(previewUpdate, { VpcId: reds })).toMatchObject({ ToVersion: 1 });
  await finished(call, call(updateRange, { VpcId: reds }));
  expect(await versions()).toEqual([1, 1]);
  await expect(call(deleteTemplate, { id: templateId, version: 1 })).rejects.toThrow(
    'The event Spring cup gives version 1 to its teams',
  );

  await expect(call(moveToVersion, { eventId, version: 3 })).rejects.toThrow('no such version');
  expect(await call(moveToVersion, { eventId })).toMatchObject({ Version: 2, Started: 2, Refused: [] });
  expect(await versions()).toEqual([2, 2]);
  expect(await call(moveToVersion, { eventId })).toMatchObject({ Started: 0 });
  await call(deleteTemplate, { id: templateId, version: 1 });
});

test('a change of template cannot give teams different systems', async () => {
  const { call, templateId, blue, versions, act, update } = await halfLaunched();
  const other = await blankRange(call);
  await other.add({ Name: 'other' });
  const otherId = await templateOf(call, other.VpcId, { name: 'Other' });
  await expect(update({ templateId: otherId })).rejects.toThrow('Teams have ranges from Test template');

  await update({ templateId: null });
  await expect(update({ templateId: otherId })).rejects.toThrow('Teams have ranges from Test template');
  await update({ templateId });
  await act('launch', blue.teamId);
  expect(await versions()).toEqual([1, 1]);
});

test('an event that has ended lets its version go', async () => {
  const { call, templateId, list } = await halfLaunched();
  server.advanceClock(2 * HOUR_MS);
  await call(deleteTemplate, { id: templateId, version: 1 });
  expect((await list()).Version).toEqual({ Newest: 2, RangesBehind: 1 });
});
