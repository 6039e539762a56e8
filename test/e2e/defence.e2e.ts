import { expect } from '@playwright/test';
import { createEvent, deleteEvent, updateEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { setJoinLink } from '../../src/contract/exercises/events/joining.ts';
import { deleteTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { HOUR_MS } from '../support/events.ts';
import { blankRange } from '../support/ranges.ts';
import { TARGET, teamRangesOf } from '../support/team-ranges.ts';
import { templateOf } from '../support/templates.ts';
import { expectAccessible } from './support/accessibility.ts';
import { signedOut, test } from './support/fixtures.ts';
import { BOOT, button, confirm, field, link } from './support/steps.ts';
import { terminalOn } from './support/terminal.ts';

const SERVE = 'busybox httpd -p 80 -h /srv';
const hoursOn = (hours: number) => new Date(Date.now() + hours * HOUR_MS).toISOString();

test('an inject stops a service, and the team loses rounds until it mends it', async ({
  page,
  api,
  browser,
  baseURL,
}) => {
  const source = await blankRange(api);
  const web = await source.add({ Name: 'shop', Attacker: true, IpAddress: TARGET });
  await source.output(
    web,
    `echo Open for business >/srv/index.html; printf '#!/bin/sh\\n${SERVE}\\n' >/etc/rc.local; chmod +x /etc/rc.local`,
  );
  const templateId = await templateOf(api, source.VpcId);
  const { EventId: eventId } = await api(createEvent, {
    name: 'Black Friday',
    start: hoursOn(0),
    end: hoursOn(1),
  });
  await api(updateEvent, { eventId, templateId });
  const { JoinCode: code } = await api(setJoinLink, { eventId, enabled: true });
  const context = await browser.newContext({ ...signedOut, baseURL });
  const account = { name: 'Blue player', email: `blue@${eventId}.test`, password: 'Tilt-yard-1' };
  await context.request.post('/api/join', {
    data: { code, account, teamName: 'Blue' },
    failOnStatusCode: true,
  });
  const ranges = teamRangesOf(api, eventId);
  await ranges.act('launch');

  const blue = await context.newPage();
  const tab = (name: string) => link(page.getByRole('navigation', { name: 'Event', exact: true }), name);
  const dialog = page.getByRole('dialog');
  const shop = blue.getByRole('region', { name: 'Check of Keep the shop open' });
  async function rounds(outcome: 'passed' | 'failed') {
    const label = await shop.getByText('Recent rounds').textContent();
    return Number(new RegExp(`(\\d+) ${outcome}`).exec(label!)![1]);
  }

  await test.step('the manager writes two checks and an inject', async () => {
    await page.goto(`/events/a/${eventId}/flags`);
    await button(page, 'Add Flag').click();
    await button(page, 'Add Flag').click();
    const [first, second] = [1, 2].map((n) => page.getByRole('region', { name: `Flag ${n}` }));
    await field(first!, 'Name').fill('Keep the shop open');
    await field(first!, 'Scored by').selectOption('A check, each round');
    await field(first!, 'System').selectOption(TARGET);
    await field(first!, 'The page contains').fill('Open for business');
    await field(first!, 'Seconds in a round').fill('1');
    await field(second!, 'Name').fill('Remove the note');
    await field(second!, 'Scored by').selectOption('A check, once');
    await field(second!, 'Passes when').selectOption('A script succeeds');
    await field(second!, 'System').selectOption(TARGET);
    await field(second!, 'Script').fill(
      'if [ -e /srv/ransom ]; then echo The note is still there; exit 1; fi',
    );
    await field(second!, 'Seconds between checks').fill('0');
    await expectAccessible(page);
    await ranges.reach('Ready');
    await button(page, 'Save').click();
    await expect(page.getByText(`http://${TARGET}:80/, every second`)).toBeVisible();

    await tab('Injects').click();
    await button(page, 'Add inject').click();
    await field(dialog, 'Name').fill('Break-in');
    await field(dialog, 'Announcement').fill('Customers say that **the shop is down**.');
    await field(dialog, 'Run in every range').selectOption('A script');
    await field(dialog, 'System').selectOption(TARGET);
    await field(dialog, 'Script').fill("touch /srv/ransom; pkill -f '^busybox httpd'");
    await button(dialog, 'Save').click();
    await expect(dialog).toBeHidden();
  });

  await test.step('the team scores until the inject fires', async () => {
    await blue.goto(`/events/p/${eventId}/tasks`);
    await expect.poll(() => rounds('passed'), BOOT).toBeGreaterThan(0);
    await button(page, 'Fire Break-in').click();
    await confirm(page, 'Fire');
    await expect(page.getByText('1 done')).toBeVisible(BOOT);
    await expect(blue.getByRole('log', { name: 'New announcements' })).toContainText('the shop is down');
    await expect(shop).toContainText(`Port 80 of ${TARGET} is closed`);
    await expect.poll(() => rounds('failed'), BOOT).toBeGreaterThan(1);
    await tab('Checks').click();
    await expect(page.getByRole('table', { name: 'Checks' })).toContainText(/Blue.*Failed/);
  });

  await test.step('it mends the service in the terminal, and scores again', async () => {
    const note = blue.getByRole('region', { name: 'Check of Remove the note' });
    await button(note, 'Check now').click();
    await expect(note).toContainText('The note is still there', BOOT);
    await expectAccessible(blue);

    await button(blue, 'Connect').click();
    const terminal = terminalOn(blue);
    await terminal.expectConnected();
    expect((await terminal.run(`rm /srv/ransom; ${SERVE}`)).exitCode).toBe(0);
    await button(note, 'Check now').click();
    await expect(blue.getByText('You solved Remove the note')).toBeVisible(BOOT);
    await expect(shop.locator('[data-outcome]').last()).toHaveAttribute('data-outcome', 'passed', BOOT);

    await button(blue.getByRole('log'), 'Dismiss').click();
    await link(blue, 'Announcements').click();
    await expect(blue.getByRole('region', { name: 'Break-in' })).toContainText('the shop is down');
  });

  await api(updateEvent, { eventId, end: hoursOn(0) });
  await link(blue, 'Report').click();
  const timeline = blue.getByRole('table', { name: 'Timeline' });
  await expect(timeline).toContainText(
    /Passed \d+ rounds? of Keep.*Lost \d+ rounds of Keep.*Passed \d+ rounds? of Keep/,
  );
  await expect(timeline).toContainText(/Inject: Break-in.*Solved Remove the note/);

  await context.close();
  await ranges.act('delete');
  await ranges.reach('Not launched');
  await api(updateEvent, { eventId, end: hoursOn(1) });
  await api(deleteEvent, { eventId });
  await api(deleteTemplate, { id: templateId });
});
