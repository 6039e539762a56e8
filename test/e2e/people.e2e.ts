import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import { listUsers, removeUsers } from '../../src/contract/people/users/endpoints.ts';
import { blankRange } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { signedOut, test } from './support/fixtures.ts';
import { button, confirm, expectRefused, field, heading, link, signIn, systemRow } from './support/steps.ts';
import { connectTo } from './support/terminal.ts';

const ADA = 'ada@class.test';

const rowOf = (page: Page, table: string, text: string) =>
  page.getByRole('table', { name: table, exact: true }).getByRole('row').filter({ hasText: text });

test.afterEach(async ({ api }) => {
  const { users } = await api(listUsers, { search: '@class.test' });
  if (users.length > 0) await api(removeUsers, { userIds: users.map(({ userId }) => userId) });
});

test('a class is invited, and one of it signs in, plays as a Limited user and loses access', async ({
  page,
  api,
  browser,
}) => {
  const range = await blankRange(api, { Name: 'Castle' });
  const [, vault] = await Promise.all([
    range.add({ Name: 'foothold', Attacker: true }),
    range.add({ Name: 'vault' }),
  ]);
  const home = `/labs/${range.VpcId}`;

  const password = await test.step('the manager pastes the class', async () => {
    await page.goto('/users/add-users');
    await button(page, 'Invite users').click();
    await expect(page.getByText('Please add users to proceed.')).toBeVisible();
    await field(page, 'Email addresses').fill(
      `Ada Byron <ADA@class.test>; bob@class.test; carol@class; ${ADA}`,
    );
    await expect(page.getByRole('note')).toContainText('“carol@class”');
    await page.getByPlaceholder('Give access to a range').click();
    await page.getByRole('option', { name: 'Castle' }).click();
    await field(page, 'Permission on Castle').selectOption('Limited');
    await button(page, 'Invite 2 users').click();

    const shown = await rowOf(page, 'Temporary passwords', ADA).getByRole('button').innerText();
    await link(page, 'Done').click();
    await expect(rowOf(page, 'Users', 'Ada Byron')).toContainText('Invite Sent');
    await expectAccessible(page);
    return shown;
  });

  const student = await (await browser.newContext(signedOut)).newPage();
  await test.step('her first sign-in', async () => {
    await student.goto('/');
    await signIn(student, { email: ADA, password });
    await field(student, 'New password').fill('Her-own-one-1');
    await field(student, 'Repeat password').fill('Her-own-one-1');
    await button(student, 'Set password').click();
    await expect(heading(student, 'Ranges')).toBeVisible();
    await expect(link(student, 'User Management')).toBeHidden();
    await page.reload();
    await expect(rowOf(page, 'Users', 'Ada Byron')).toHaveText(/^Ada Byronada@class\.test1NoOff$/);
  });

  const terminal = await test.step('she finds only what is meant for attackers', async () => {
    for (const closed of ['settings', 'permissions', 'addsystem', `systems/${vault}`]) {
      await student.goto(`${home}/${closed}`);
      await expect(student).toHaveURL(`${home}/systems`);
    }
    await expect(systemRow(student, 'foothold')).toBeVisible();
    await expect(student.getByText('vault')).toBeHidden();
    for (const tab of ['Permissions', 'Settings', 'Network']) await expect(link(student, tab)).toBeHidden();
    const opened = await connectTo(student, 'foothold');
    expect((await opened.run('hostname')).output).toBe('foothold');
    return opened;
  });

  await test.step('removing her closes her terminal and her page', async () => {
    await page.goto(`${home}/permissions`);
    await button(page, 'How do permissions work?').click();
    await expect(page.getByRole('dialog').getByRole('row', { name: /^Limited/ })).toContainText(
      'Attacker systems',
    );
    await page.keyboard.press('Escape');
    await button(page, `Remove ${ADA}`).click();
    await confirm(page, 'Remove');

    await expect(terminal.page.getByText('could not find vpc')).toBeVisible();
    const foothold = (await range.read()).Systems.find(({ Name }) => Name === 'foothold')!;
    await expect.poll(() => range.output(foothold.InstanceId, 'ls /dev/pts')).toBe('ptmx');
    // Left open, it would connect again once she is let back in.
    await terminal.page.close();
    await student.bringToFront();
    await expect(student).toHaveURL('/labs');
  });

  await test.step('added again with Viewing, she sees the rest and changes nothing', async () => {
    await link(page, 'Add Users').click();
    await page.getByPlaceholder('Search by name or email').fill('byron');
    await page.getByRole('option', { name: ADA }).click();
    await heading(page, 'Add Users').click();
    await button(page, 'Add Users').click();
    await expect(field(page, `Permission of ${ADA}`)).toHaveValue('view');

    await student.goto(`${home}/systems`);
    await expect(systemRow(student, 'vault')).toBeVisible();
    await link(student, 'Permissions').click();
    await expect(rowOf(student, 'Users', ADA)).toContainText('Viewing');
    await expect(link(student, 'Add Users')).toBeHidden();
  });

  await test.step('the audit log has her terminal, and the export no password', async () => {
    await link(page, 'Audit Log').click();
    await field(page, 'Search the log').fill(`${ADA} terminal`);
    await expect(page.getByRole('table', { name: 'Audit log' }).getByRole('row')).toHaveCount(2);
    await expect(rowOf(page, 'Audit log', 'lab/systems/terminal')).toContainText('Castle / foothold');

    await field(page, 'Search the log').fill(ADA);
    await expect(rowOf(page, 'Audit log', 'auth/newpassword')).toBeVisible();
    const saved = page.waitForEvent('download');
    await link(page, 'Export CSV').click();
    const csv = await readFile(await (await saved).path(), 'utf8');
    expect(csv).toContain('users/invite');
    for (const secret of [password, 'Her-own-one-1']) expect(csv).not.toContain(secret);
  });
  await student.context().close();
});

test('an operator sets up an organisation', async ({ page }) => {
  await page.goto('/operator/organisations');
  await button(page, 'New organisation').click();
  await field(page, 'Name').fill('Night school');
  await expectRefused(field(page, 'Email of its first manager'), 'head', 'Enter a valid email address');
  await field(page, 'Email of its first manager').fill('head@school.test');
  await button(page, 'Create and invite').click();
  await expect(rowOf(page, 'Temporary passwords', 'head@school.test')).toBeVisible();
  await page.keyboard.press('Escape');

  await link(page, 'Night school').click();
  await page.getByRole('checkbox', { name: 'May use this machine' }).check();
  const vmOnly = page.getByRole('checkbox', { name: 'Virtual machines only' });
  await vmOnly.check();
  await field(page, 'RAM (GB)').fill('16');
  await expectRefused(field(page, 'vCPU'), '1.5', 'The vCPU limit must be a whole number');
  await field(page, 'vCPU').fill('');
  await field(page, 'Storage (GB)').fill('50');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved Night school')).toBeVisible();
  await page.reload();
  await expect(vmOnly).toBeChecked();
  await expectAccessible(page);
  await link(page, 'Organisations').click();
  await expect(rowOf(page, 'Organisations', 'Night school')).toContainText(
    'ProfessionalThis machine16 GB RAM, 50 GB stored',
  );
});
