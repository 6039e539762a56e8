import { expect, type Page } from '@playwright/test';
import { deleteEvent, listEvents, updateEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { button, confirm, expectRefused, field, heading, link } from './support/steps.ts';

const LONG_AGO = { start: '2020-01-01T09:00:00Z', end: '2020-01-01T11:00:00Z', deleteRanges: true };

const tab = (page: Page, name: string) => link(page.getByRole('navigation', { name: 'Scenario' }), name);

test('a trainer adapts a ready scenario, publishes it, and makes an event from it', async ({ page, api }) => {
  await test.step('read a ready scenario, which cannot be changed', async () => {
    await page.goto('/labs');
    await link(page, 'Team Sim Scenarios').click();
    await expect(page.getByRole('article', { name: 'Night Shift' })).toContainText(
      /Defensive.*Public.*8 tasks, 241 points/,
    );
    await expectAccessible(page);
    await link(page, 'Low Tide').click();
    await expect(page.getByText('Attacker (10.10.0.10)')).toBeVisible();
    await expectAccessible(page);
    await tab(page, 'Documents').click();
    await expect(heading(page, 'Rules of engagement')).toBeVisible();
    await tab(page, 'Tasks').click();
    await expect(page.getByRole('table', { name: 'Tasks' })).toContainText('Reach the ledger');
    await expect(button(page, 'Edit')).toBeHidden();
    await expect(tab(page, 'Suggested Content')).toBeHidden();
  });

  await test.step('make a shorter one from it', async () => {
    await link(page, 'Use as base').click();
    await expectRefused(field(page, 'Name'), '', 'Scenario must have a name');
    await field(page, 'Name').fill('Neap Tide');
    await button(page, 'Create scenario').click();
    await expect(field(page, 'Participant system')).toHaveValue('10.10.0.10');
    await field(page, 'Difficulty').selectOption('Advanced');
    await page.getByRole('textbox', { name: 'Key takeaways' }).fill('- Mind the tide');
    const warning = page.getByText(/Attacker.* share the host's kernel/);
    await expect(warning).toBeHidden();
    await page.getByRole('checkbox', { name: 'Contains malware' }).check();
    await button(page, 'Save').click();
    await expect(page.getByText('Scenario settings saved')).toBeVisible();
    await expect(warning).toBeVisible();
    await expectAccessible(page);
    await tab(page, 'Tasks').click();
    await button(page, 'Edit').click();
    await button(page, 'Delete Task 6').click();
    await button(page, 'Save').click();
    await expect(page.getByText('5 tasks, 150 points in all')).toBeVisible();
  });
  const address = page.url().replace(/tasks$/, '');

  await test.step('publish it, and take it back', async () => {
    await tab(page, 'Settings').click();
    await button(page, 'Publish').click();
    await confirm(page, 'Publish');
    await link(page, 'the public copy').click();
    await expect(page.getByText('Public scenarios cannot be changed.')).toBeVisible();
    await page.goBack();
    await expect(page.getByText('Publishing Status: Published')).toBeVisible();
    await button(page, 'Unpublish').click();
    await confirm(page, 'Unpublish');
    await expect(page.getByText('Publishing Status: Not Published')).toBeVisible();
  });

  await test.step('make an event, which outlives the scenario', async () => {
    await link(page, 'Create event').click();
    await button(page, 'Create event').click();
    await expect(page.getByRole('combobox', { name: 'Template' })).toHaveValue('Low Tide');
    const eventId = /evt-\w+/.exec(page.url())![0];

    await page.goto(address);
    await button(page, 'Delete scenario').click();
    await confirm(page, 'Delete scenario', 'Neap Tide');
    await expect(page).toHaveURL('/scenarios');
    await expect(page.getByRole('article')).toHaveCount(2);

    await api(updateEvent, { eventId, ...LONG_AGO });
    await page.goto(`/events/p/${eventId}/docs/admarkdown`);
    await expect(page.getByRole('list', { name: 'Key takeaways' })).toHaveText('Mind the tide');
  });

  await test.step('start the demo', async () => {
    // An event that has ended cannot be deleted, but it can be moved out of the list.
    for (const { EventId: eventId } of (await api(listEvents, {})).Events)
      await api(updateEvent, { eventId, ...LONG_AGO });
    await page.goto('/events/a');
    await button(page, 'Start the defensive demo: Night Shift').click();
    await expect(heading(page, 'Demo: Night Shift')).toBeVisible();
    await expect(page.getByText('Demo team').first()).toBeVisible();
    await api(deleteEvent, { eventId: /evt-\w+/.exec(page.url())![0] });
  });
});
