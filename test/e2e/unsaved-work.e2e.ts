import { expect, type Page } from '@playwright/test';
import { TOTP } from 'otpauth';
import { createEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { freezeScores } from '../../src/contract/exercises/scoring/control.ts';
import { enableMfa } from '../../src/contract/people/auth/account.ts';
import { blankRange } from '../support/ranges.ts';
import { test } from './support/stand-in-operator.ts';
import { button, expectRefused, field, inHours, link, submitAndRead } from './support/steps.ts';

/** Does something that should bring up the question, and answers it. */
async function answering(page: Page, answer: 'accept' | 'dismiss', action: () => Promise<unknown>) {
  const asked = page.waitForEvent('dialog').then((question) => question[answer]());
  await Promise.all([asked, action()]);
}

const clickOutside = (page: Page) => page.mouse.click(5, 400);

test('a tab, Back, Escape or a click outside drops no unsaved work', async ({ page, api }) => {
  const { EventId: eventId } = await api(createEvent, { name: 'Cup', start: inHours(1), end: inHours(2) });
  const tab = (name: string) => link(page.getByRole('navigation', { name: 'Event', exact: true }), name);
  const [name, dialog] = [field(page, 'Name'), page.getByRole('dialog')];

  await page.goto(`/events/a/${eventId}/settings`);
  await tab('Flags').click();
  await button(page, 'Add Flag').click();
  await expect(name).toBeFocused();
  await name.fill('Gate');
  await answering(page, 'dismiss', () => tab('Injects').click());
  await answering(page, 'dismiss', () => page.evaluate('history.back()'));
  await answering(page, 'dismiss', () => page.evaluate('location.reload()'));
  await expect(name).toHaveValue('Gate');
  await submitAndRead(page.locator('form'), updateEventFlags);

  // Saved work needs no question, and one that was asked would be dismissed here.
  await tab('Injects').click();
  await button(page, 'Add inject').click();
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await button(page, 'Add inject').click();
  await name.fill('Storm');
  await clickOutside(page);
  await answering(page, 'dismiss', () => page.keyboard.press('Escape'));
  await expect(name).toHaveValue('Storm');
  await answering(page, 'accept', () => button(dialog, 'Close').click());

  await tab('Participants').click();
  await button(page, 'Add Team').click();
  await field(page, 'Team name').fill('Pilots');
  await answering(page, 'dismiss', () => page.evaluate('history.back()'));
  await expect(field(page, 'Team name')).toHaveValue('Pilots');
  await answering(page, 'accept', () => page.evaluate('history.back()'));
  await expect(dialog).toBeHidden();

  const range = await blankRange(api);
  await page.goto(`/labs/${range.VpcId}/settings/scripts/${await range.add()}`);
  await field(page, 'Script').fill('make');
  await answering(page, 'dismiss', () => link(page, 'Systems').click());
  await expect(field(page, 'Script')).toHaveValue('make');

  await page.goto(`/labs/${range.VpcId}/settings/subnets/${range.front}`);
  await button(page, 'Delete inbound rule 1').click();
  await answering(page, 'accept', () => link(page, 'Systems').click());
  await expect(page.getByRole('table', { name: 'Systems' })).toBeVisible();
});

test('a blank or half-typed number or time is refused, and never saved as another', async ({ page, api }) => {
  const { EventId: eventId } = await api(createEvent, { name: 'Cup', start: inHours(-1), end: inHours(2) });

  await page.goto(`/events/a/${eventId}/flags`);
  await button(page, 'Add Flag').click();
  await expectRefused(field(page, 'Points'), '', 'Points must be a number');
  await button(page, 'Cancel').click();

  await page.goto(`/events/a/${eventId}/settings`);
  const guesses = field(page, 'Wrong guesses a minute');
  await guesses.clear();
  await guesses.pressSequentially('2.50');
  await expect(guesses).toHaveValue('2.50');
  for (const typed of ['2.5', '1,000', '']) await expectRefused(guesses, typed, 'Enter a whole number');
  await guesses.fill('5');
  await expectRefused(field(page, 'Start'), '0027-03-01T09:00', 'four digits for the year');

  await page.goto(`/events/a/${eventId}/scoring`);
  await button(page, 'Freeze scores').click();
  const from = field(page, 'From');
  await from.pressSequentially('0103');
  await from.press('Enter');
  await expect(from).toHaveAccessibleDescription(/Enter the whole date and time/);
  await from.fill('2099-03-01T09:00');
  expect(await submitAndRead(page.getByRole('dialog'), freezeScores)).toEqual({
    eventId,
    at: '2099-03-01T09:00:00.000Z',
  });
});

test('only their own button dismisses recovery codes', async ({ page, server }) => {
  await page.goto('/labs');
  await page.getByRole('link', { name: /Settings$/ }).click();
  const begun = page.waitForResponse(`**/api/${enableMfa.path}`);
  await button(page, 'Enable MFA').click();
  const { Secret: secret } = await (await begun).json();
  await field(page, 'Code').fill(new TOTP({ secret }).generate());
  await field(page, 'Code').press('Enter');

  const codes = page.getByRole('dialog', { name: 'Save your recovery codes' });
  await expect(codes).toBeVisible();
  await server.db.updateTable('users').set({ totpSecret: null }).execute();
  await clickOutside(page);
  await page.keyboard.press('Escape');
  await answering(page, 'dismiss', () => page.evaluate('location.reload()'));
  await page.goBack();
  await button(codes, 'I have saved them').click();
  await expect(codes).toBeHidden();
});
