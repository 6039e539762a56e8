import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './support/accessibility.ts';
import { signedOut, test } from './support/fixtures.ts';
import { button, expectRefused, field, heading, link } from './support/steps.ts';

const localTime = (minutesFromNow: number) =>
  new Date(Date.now() + minutesFromNow * 60_000).toISOString().slice(0, 16);

const tab = (page: Page, name: string) =>
  link(page.getByRole('navigation', { name: 'Event', exact: true }), name);

async function reschedule(page: Page, start: number, end: number) {
  await tab(page, 'Settings').click();
  await field(page, 'Start').fill(localTime(start));
  await field(page, 'End').fill(localTime(end));
  await button(page, 'Save').click();
}

test('an event runs from its creation to the final scoreboard', async ({ page, browser }) => {
  const visitor = async (width: number) =>
    (await browser.newContext({ ...signedOut, viewport: { width, height: 800 } })).newPage();
  const [phone, projector] = [await visitor(390), await visitor(1280)];
  const dialog = page.getByRole('dialog');

  await test.step('the manager creates it', async () => {
    await page.goto('/events/a');
    await link(page, 'Create new event').click();
    await field(page, 'Name').fill('Spring cup');
    await field(page, 'Start').fill('2099-01-01T09:00');
    await expect(field(page, 'End')).toHaveValue('2099-01-02T09:00');
    await button(page, 'Create event').click();
    await expect(page).toHaveURL(/\/events\/a\/evt-\w+\/settings$/);
    await field(page, 'Image file').setInputFiles({
      name: 'notes.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('x'),
    });
    await expect(page.getByText('Unsupported file type')).toBeVisible();
  });

  await test.step('writes its flags and a debrief', async () => {
    await tab(page, 'Flags').click();
    await button(page, 'Add Flag').click();
    await expect(field(page, 'Name')).toBeFocused();
    await field(page, 'Name').fill('Foothold');
    await field(page, 'Hint').fill('Read the banner');
    await field(page, 'Correct answers').fill('flag{foothold}\n\nflag{other}');
    await page.getByRole('combobox', { name: 'Tags' }).fill('phish');
    await page.getByRole('option', { name: 'T1566 Phishing' }).click();

    await button(page, 'Add Flag').click();
    const second = page.getByRole('region', { name: 'Flag 2' });
    await expect(field(second, 'Name')).toBeFocused();
    await expect(field(second, 'Dynamic')).toBeDisabled();
    await expectAccessible(page);
    await button(page, 'Move Flag 2 up').click();
    await button(page, 'Save').click();
    await expect(page.getByRole('table', { name: 'Flags' }).getByRole('row')).toContainText([
      'Name',
      'New Flag',
      /Foothold.*2 answers.*T1566/,
    ]);

    await tab(page, 'Documents').click();
    await page.getByRole('switch', { name: 'Separate Debrief' }).press('Space');
    await expect(link(page, 'Debrief')).toBeVisible();
  });

  await test.step('pastes a class list, and opens a join link', async () => {
    await tab(page, 'Participants').click();
    await button(page, 'Paste a list').click();
    await button(dialog, 'Cancel').click();
    await expect(dialog).toBeHidden();
    await button(page, 'Paste a list').click();
    await field(dialog, 'Addresses and teams').fill('ada@spring.test, Analysts\nalan@spring.test, Analysts');
    await button(dialog, 'Add participants').click();
    await expect(dialog.getByRole('table', { name: 'Temporary passwords' })).toContainText(
      'alan@spring.test',
    );
    await button(dialog, 'Done').click();
    await expect(page.getByRole('article', { name: 'Analysts' })).toContainText('2 members');
    await field(page, 'Team size limit').fill('2');
    await button(page, 'Create join link').click();
  });

  await test.step('a newcomer joins on a phone, and waits for the start', async () => {
    await phone.goto(await page.getByRole('button', { name: /\/join\// }).innerText());
    await field(phone, 'Name').fill('Grace');
    await field(phone, 'Email').fill('grace@spring.test');
    await field(phone, 'Password').fill('Tilt-yard-1');
    await expectRefused(field(phone, 'New team'), 'Analysts', 'This team exists');
    await expectAccessible(phone);
    await field(phone, 'New team').fill('Compilers');
    await button(phone, 'Join event').click();
    await expect(phone.getByText('Event has not started.')).toBeVisible();
    await expect(page.getByRole('article', { name: 'Compilers' })).toBeVisible();

    await button(phone, 'Invite teammates').click();
    await projector.goto(await phone.getByRole('button', { name: /\/join\// }).innerText());
    await expect(field(projector, 'Team')).toHaveValue('Compilers');
    await expectAccessible(phone);

    await phone.goto('/');
    await expect(heading(phone, 'My Events')).toBeVisible();
    await link(phone, 'Spring cup').click();
    await tab(phone, 'Tasks').click();
  });

  const standings = projector.getByRole('list', { name: 'Leaderboard' }).getByRole('listitem');

  await test.step('the event starts, and a solve reaches the projector', async () => {
    await projector.goto((await link(page, 'Open scoreboard').getAttribute('href'))!);
    await expect(standings).toHaveText([/Analysts0/, /Compilers0/]);
    await reschedule(page, -60, 60);

    await button(phone, 'Show hint for Foothold').click();
    await expect(phone.getByText('Hint: Read the banner')).toBeVisible();
    await field(phone, 'Flag').fill('flag{foothold}');
    await button(phone, 'Submit Flag').click();
    await expect(phone.getByText('1 of 2 solved')).toBeVisible();
    await expect(standings).toHaveText([/Compilers10/, /Analysts0/]);
    await expectAccessible(phone);
    await expectAccessible(projector);
  });

  await test.step("the manager reads one team's ticks", async () => {
    await tab(page, 'Scoring').click();
    await page.getByRole('searchbox').fill('grace@');
    await expect(page.getByRole('checkbox')).toHaveCount(1);
    await page.getByRole('checkbox', { name: 'Compilers' }).click();
    await expect(
      page.getByRole('row', { name: /^Foothold/ }).getByText('Solved', { exact: true }),
    ).toHaveCount(1);
    await expectAccessible(page);
    await button(page, 'Clear selection').click();
  });

  await test.step('a pause shows on every badge, and stops every clock', async () => {
    await button(page, 'Pause event').click();
    await button(dialog, 'Pause').click();
    for (const screen of [page, phone, projector])
      await expect(screen.getByText('Paused', { exact: true })).toBeVisible();
    const left = await projector.getByRole('timer').innerText();
    await expectAccessible(phone);
    await expect(phone.getByRole('timer')).toHaveText(left);
    await button(page, 'Resume event').click();
    await button(dialog, 'Resume').click();
    await expect(phone.getByText('Running', { exact: true })).toBeVisible();
  });

  await test.step('it ends after a question, and the debrief is announced once it is written', async () => {
    await reschedule(page, -60, -1);
    await button(dialog, 'End event').click();
    await expect(projector.getByText('Final scores')).toBeVisible();
    await expect(phone.getByText('Event has ended.')).toBeVisible();
    await expect(button(page, 'Delete event')).toBeDisabled();

    await tab(phone, 'Documents').click();
    await link(phone, 'Debrief').click();
    await expect(phone.getByRole('article', { name: 'Debrief' })).toContainText('Nothing has been written');
    await tab(phone, 'Tasks').click();
    await expect(phone.getByText('1 of 2 solved')).toBeVisible();
    await expect(phone.getByText('The debrief is ready.')).toBeHidden();

    await tab(page, 'Documents').click();
    await link(page, 'Debrief').click();
    await button(page, 'Edit').click();
    await page.getByRole('textbox').fill('It was in the banner');
    await button(page, 'Save').click();
    await link(phone, 'Read the debrief').click();
    await expect(phone.getByRole('article', { name: 'Debrief' })).toContainText('It was in the banner');
  });
});
