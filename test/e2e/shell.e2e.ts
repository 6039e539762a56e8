import { expect } from '@playwright/test';
import { createEvent, deleteEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, button, expectState, field, heading, link, rangeTile } from './support/steps.ts';

test('an unknown address and an unknown range lead to the range list', async ({ page }) => {
  for (const address of [
    '/no/such/page',
    '/labs/gone/systems',
    '/labs/gone/settings/general',
    '/setup#used',
  ]) {
    await page.goto(address);
    await expect(page).toHaveURL('/labs');
  }
});

test('the chosen theme outlasts a reload', async ({ page }) => {
  await page.goto('/aws');
  await expect(page.getByText('Ready', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Dark theme').click();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', 'dark');
});

test('the list follows changes made elsewhere, and keeps its search in the address', async ({
  page,
  launch,
}) => {
  await page.goto('/labs');
  await expect(page.getByText("You don't currently have any ranges")).toBeVisible();
  const { VpcId } = await launch('Red');
  await launch('Blue 42');
  await expectState(rangeTile(page, 'Red'), 'Running');

  await field(page, 'Search ranges').fill('42');
  await expect(rangeTile(page, 'Red')).toBeHidden();
  await page.reload();
  await expect(field(page, 'Search ranges')).toHaveValue('42');
  await expect(page.getByRole('article')).toHaveText([/Blue 42/]);

  await field(page, 'Search ranges').fill('green');
  await button(page, 'Clear search').click();
  await expect(page.getByRole('article')).toHaveCount(2);

  await page.goto('/labs?size=1');
  await button(page, 'Next page').click();
  await expect(page.getByRole('article')).toHaveText([/Red/]);
  await page.goto('/labs?size=1&page=9');
  await expect(page).toHaveURL(/page=2/);

  await test.step('Back closes a dialog, and a phone shows the current tab', async () => {
    await link(page, 'Knowledge Base').click();
    await button(page, 'Sign Out').click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await page.goBack();
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(`/labs/${VpcId}/permissions`);
    await expect(link(page, 'Permissions')).toBeInViewport({ ratio: 0.9 });
  });
});

test('the list is polled while the change stream is cut off', async ({ page, launch }) => {
  await page.route('**/api/stream', (route) => route.abort());
  await page.goto('/labs');
  await expect(page.getByText('Reconnecting to the server')).toBeVisible();
  await launch('Polled');
  await expect(rangeTile(page, 'Polled')).toBeVisible(BOOT);

  await page.unrouteAll();
  await expect(page.getByText('Reconnecting to the server')).toBeHidden();
});

test('Ctrl-K jumps to a range, a system, an event, a page and the manual', async ({ page, api, launch }) => {
  await launch('Far away', ['Lighthouse']);
  const times = { start: '2099-01-01T09:00:00Z', end: '2099-01-01T17:00:00Z' };
  const { EventId: eventId } = await api(createEvent, { name: 'Regatta', ...times });
  await page.goto('/aws');
  await expect(heading(page, 'Hosting')).toBeVisible();
  for (const [typed, found, title] of [
    ['far away', 'Far away', 'Far away'],
    ['create new range', 'Create new range', 'New range'],
    ['lighth far', 'Lighthouse', 'Lighthouse'],
    ['regatta', 'Regatta', 'Regatta'],
    ['imports ludus', 'Ludus', 'Ludus'],
  ] as const) {
    await page.keyboard.press('Control+K');
    const dialog = page.getByRole('dialog', { name: 'Jump to' });
    await page.keyboard.type(typed);
    await expect(dialog.getByRole('textbox')).toHaveValue(typed);
    await expect(dialog.getByRole('button')).toHaveText([new RegExp(found)]);
    if (found === 'Lighthouse') await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect(heading(page, title)).toBeInViewport();
    await expect(dialog).toBeHidden();
  }
  await api(deleteEvent, { eventId });
});

test('the Knowledge Base is searched, and its links and pictures work', async ({ page }) => {
  await page.goto('/labs');
  await link(page, 'Knowledge Base').click();
  await expect(page.getByRole('region', { name: 'Run an event' })).toContainText('Scoring');
  await expectAccessible(page);
  await field(page, 'Search the manual').fill('parabolic ctfd');
  await page.getByRole('link', { name: /Imports › Challenges/ }).click();
  await expect(page).toHaveURL('/manual/imports#challenges');
  await link(page.getByRole('article'), 'Decay').click();
  await expect(page).toHaveTitle('Scoring · Tiltyard');

  await page.goto('/manual/network-diagram');
  await expect(page.getByRole('article').getByRole('img')).not.toHaveJSProperty('naturalWidth', 0);
  await expectAccessible(page);
  await page.goto('/manual/no-such-page');
  await expect(page).toHaveURL('/manual');
});
