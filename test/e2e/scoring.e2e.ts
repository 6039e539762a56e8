import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { giveAward, grantSolve, revokeSolve } from '../../src/contract/exercises/scoring/control.ts';
import { OPERATOR } from '../support/installation.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { button, field, link } from './support/steps.ts';

const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString();

test('a manager sets rules, steers the event and prints its report', async ({ page, context, api }) => {
  const { EventId: eventId } = await api(createEvent, {
    name: 'Harbour cup',
    start: inMinutes(-30),
    end: inMinutes(60),
  });
  const { TeamId: teamId } = await api(addTeam, { eventId, name: 'Pilots' });
  await api(addTeam, { eventId, name: '=1+1' });
  await api(addParticipant, { eventId, teamId, email: OPERATOR.email });
  const { Flags } = await api(updateEventFlags, {
    eventId,
    flags: [
      { Name: 'Gate', Value: 100, CorrectAnswers: ['open'], Tags: ['T1190', 'T1078'] },
      { Name: 'Ledger', Value: 300, CorrectAnswers: ['x'], Hint: 'Ask the purser', Tags: ['T1005'] },
      { Name: 'Vault', Value: 500, CorrectAnswers: ['y'], Tags: ['T1548.003'] },
    ],
  });
  const dialog = page.getByRole('dialog');
  const tab = (name: string) => link(page.getByRole('navigation', { name: 'Event', exact: true }), name);
  const [player, projector] = [await context.newPage(), await context.newPage()];
  const standings = projector.getByRole('list', { name: 'Leaderboard' }).getByRole('listitem');
  async function submit(flag: string) {
    await field(player, 'Flag').fill(flag);
    await button(player, 'Submit Flag').click();
  }

  await test.step('the manager gives a flag its rules', async () => {
    await page.goto(`/events/a/${eventId}/flags`);
    await button(page, 'Edit').click();
    const ledger = page.getByRole('region', { name: 'Flag 2' });
    await button(ledger, 'More options').click();
    await field(ledger, 'Answers are regular expressions').check();
    await field(ledger, 'Ignore case').check();
    await field(ledger, 'Description').fill('Find **page** two.');
    await field(ledger, 'Category').fill('Forensics');
    await field(ledger, 'Cost of the first hint').fill('50');
    await field(ledger, 'Decay').selectOption('Linear');
    await ledger.getByRole('combobox', { name: 'Opens after' }).click();
    await page.getByRole('option', { name: 'Gate' }).click();
    await field(ledger, 'Correct answers').fill('page (');
    await button(page, 'Save').click();
    await expect(field(ledger, 'Correct answers')).toHaveAccessibleDescription(/is not a pattern/);
    await expect(page.getByText(/is not a pattern/)).toHaveCount(1);
    await expectAccessible(page);
    await field(ledger, 'Correct answers').fill(String.raw`page \d+`);
    await button(page, 'Save').click();
    await expect(page.getByText('Forensics · 1 prerequisite · Decays to 0')).toBeVisible();
    await expect(button(page, 'Edit')).toBeFocused();
  });

  await test.step('a team opens a task and pays for a hint', async () => {
    await player.goto(`/events/p/${eventId}/tasks`);
    await expect(player.getByText('Opens after Gate')).toBeVisible();
    await submit('open');
    await expect(player.getByText('Find page two.')).toBeVisible();
    await button(player, 'Show hint for Ledger').click();
    await button(player.getByRole('dialog'), 'Show hint').click();
    await expect(player.getByText('Hint (−50): Ask the purser')).toBeVisible();
    await expectAccessible(player);
  });

  await test.step('in a freeze, only the manager sees scores change', async () => {
    await tab('Scoring').click();
    await button(page, 'Freeze scores').click();
    await button(dialog, 'Freeze').click();
    await expect(player.getByText('Scores are frozen')).toBeVisible();
    await submit('PAGE 2');
    await expect(player.getByText('2 of 3 solved')).toBeVisible();
    await button(page, 'Grant Ledger for =1+1').click();
    await button(dialog, 'Grant').click();
    await button(page, 'Award or penalise Pilots').click();
    await field(dialog, 'Points').fill('-15');
    await field(dialog, 'Reason').fill('Scanned the referee');
    await button(dialog, 'Add').click();
    await expect(page.getByRole('table', { name: 'Leaderboard' })).toContainText('325');
    await expectAccessible(page);

    await projector.goto(`/scoreboard/${eventId}`);
    await expect(standings).toHaveText([/Pilots100/, /=1\+10/]);
    await button(page, 'Reveal scores').click();
    await button(dialog, 'Reveal').click();
    await expect(standings).toHaveText([/Pilots325/, /=1\+1290/]);
  });

  await test.step('the log is live, and a pause closes the flag box', async () => {
    await tab('Submissions').click();
    await expect(page.getByRole('row', { name: /Granted/ })).toContainText('Ledger');
    const vault = { eventId, teamId, flagId: Flags[2]!.FlagId };
    await api(grantSolve, vault);
    await api(revokeSolve, vault);
    await expect(page.getByRole('row', { name: /Vault/ })).toContainText(`Revoked by ${OPERATOR.email}`);
    await submit('a wild guess');
    await expect(page.getByRole('row', { name: /Incorrect/ })).toContainText('a wild guess');
    await expectAccessible(page);
    await tab('Scoring').click();
    await button(page, 'Pause event').click();
    await button(dialog, 'Pause').click();
    await expect(player.getByText('Event is paused.')).toBeVisible();
    await button(page, 'Resume event').click();
    await button(dialog, 'Resume').click();
    await expect(field(player, 'Flag')).toBeVisible();
  });

  await test.step('the report is exported and printed', async () => {
    await tab('Report').click();
    const report = page.getByRole('article', { name: 'After-action report' });
    await expect(report.getByRole('note')).toHaveText(/Nobody solved\s*Vault/);
    await expect(report.getByRole('list', { name: 'Collection' })).toContainText('2 of 2');
    await expectAccessible(page);
    await button(page, 'Export').click();
    const download = page.waitForEvent('download');
    await page.getByRole('menuitem', { name: 'CSV of the standings' }).click();
    expect(await readFile(await (await download).path(), 'utf8')).toContain(`2,"'=1+1",290`);
    await page.emulateMedia({ media: 'print' });
    await expect(tab('Report')).toBeHidden();
    await expect(report.getByText('Penalty: Scanned the referee')).toBeVisible();

    await api(updateEvent, { eventId, end: inMinutes(-1) });
    await link(player, 'Report').click();
    await expect(player.getByText('After-action report: Pilots in Harbour cup')).toBeVisible();
  });

  await test.step('names without a space fit a phone', async () => {
    const long = 'W'.repeat(64);
    await api(updateEvent, { eventId, name: long });
    await api(giveAward, { eventId, teamId, points: 1, reason: long });
    await api(updateEventFlags, { eventId, flags: [{ Name: long, Category: long, CorrectAnswers: ['z'] }] });
    await player.setViewportSize({ width: 390, height: 800 });
    for (const name of ['report', 'scoring']) {
      await player.goto(`/events/p/${eventId}/${name}`);
      await expect(player.getByRole('table').filter({ hasText: long })).toHaveCount(2);
      expect(await player.evaluate('document.documentElement.scrollWidth')).toBe(390);
      for (const table of await player.getByRole('table').all())
        expect((await table.boundingBox())!.width).toBeLessThan(390);
    }
  });
});
