import { expect } from '@playwright/test';
import { createEvent, getEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { addTeam } from '../../src/contract/exercises/events/teams.ts';
import { giveAward } from '../../src/contract/exercises/scoring/control.ts';
import { giveTemplate } from '../support/events.ts';
import { teamRangesOf } from '../support/team-ranges.ts';
import { snapshotOf, templateOf } from '../support/templates.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/stand-in-operator.ts';
import { button, confirm, field, inHours } from './support/steps.ts';

test("whatever deletes teams' ranges says so first", async ({ page, api }) => {
  const dialog = page.getByRole('dialog');
  const { EventId: eventId } = await api(createEvent, {
    name: 'Cup',
    start: inHours(-2),
    end: inHours(2),
    cleanupDelay: 0,
  });
  const source = await giveTemplate(api, eventId);
  const ranges = teamRangesOf(api, eventId);
  await api(addTeam, { eventId, name: 'Blue' });
  const { TeamId: teamId } = await api(addTeam, { eventId, name: 'Red' });
  await ranges.act('launch');
  const reds = (await ranges.reach('Ready', 'Ready'))[1]!.VpcId!;

  await test.step('with a template, a flag can be dynamic', async () => {
    await page.goto(`/events/a/${eventId}/flags`);
    await button(page, 'Add Flag').click();
    await field(page, 'Dynamic').check();
    await button(page, 'Save').click();
    await expect(field(page, 'Script')).toHaveAccessibleDescription(/Please enter a script/);
    await field(page, 'Dynamic').uncheck();
    await button(page, 'Save').click();
    await expect(page.getByRole('table', { name: 'Flags' })).toContainText('New Flag');
  });

  await test.step('moving all teams to a new version', async () => {
    await page.goto(`/events/a/${eventId}/ranges`);
    await expect(page.getByText('Teams get version 1 of Test template.')).toBeVisible();
    await templateOf(api, source.VpcId, { templateId: (await api(getEvent, { eventId })).TemplateId });
    await expect(page.getByText('There is a version 2.')).toBeVisible();
    await expectAccessible(page);
    await button(page, 'Move all to version 2').click();
    await expect(dialog).toContainText('This starts 2 ranges again');
    await confirm(page, 'Move all', 'Cup');
    await expect(page.getByText('Teams get version 2 of Test template.', { exact: true })).toBeVisible();
    await ranges.reach('Ready', 'Ready');
  });

  await test.step('deleting a team', async () => {
    await page.goto(`/events/a/${eventId}/participants`);
    await snapshotOf(api, reds);
    await api(giveAward, { eventId, teamId, points: 5, reason: 'Style' });
    await button(page, 'Delete Red').click();
    await expect(dialog).toContainText('1 range, 1 snapshot, 1 award');
    await expectAccessible(page);
    await confirm(page, 'Delete team', 'Red');
    await ranges.reach('Ready');
  });

  await test.step('saving an end in the past', async () => {
    await page.goto(`/events/a/${eventId}/settings`);
    await expect(page.getByText('deleted for good: 1 team, 1 range, its flags')).toBeVisible();
    await field(page, 'End').fill(inHours(-1).slice(0, 16));
    await button(page, 'Save').click();
    await expect(dialog).toContainText('Deleted for good1 range');
    await expectAccessible(page);
    await button(dialog, 'Cancel').click();
    expect((await ranges.list()).Teams).toMatchObject([{ State: 'Ready' }]);

    await button(page, 'Save').click();
    await confirm(page, 'Save and delete', 'Cup');
    await ranges.reach('Not launched');
  });
});
