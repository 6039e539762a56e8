import { expect, type Page } from '@playwright/test';
import { deleteTemplate, listTemplates } from '../../src/contract/library/templates/endpoints.ts';
import { saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { openRange } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import {
  BOOT,
  button,
  confirm,
  expectDisabledBecause,
  expectRefused,
  expectState,
  field,
  heading,
  link,
  systemRow,
} from './support/steps.ts';
import { connectTo } from './support/terminal.ts';

const tab = (page: Page, tabs: string, name: string) =>
  link(page.getByRole('navigation', { name: tabs, exact: true }), name);

const row = (page: Page, table: string, text: string) =>
  page.getByRole('table', { name: table }).getByRole('row').filter({ hasText: text });

const rangeAction = (page: Page, name: string) =>
  page.getByRole('group', { name: 'Range actions' }).getByText(name, { exact: true });

async function runIn(page: Page, systemName: string, command: string) {
  await tab(page, 'Range', 'Systems').click();
  const terminal = await connectTo(page, systemName);
  const { output } = await terminal.run(command);
  await terminal.page.close();
  return output;
}

test.afterEach(async ({ api }) => {
  for (const { id, usedBy } of (await api(listTemplates, {})).templates)
    if (usedBy.length === 0) await api(deleteTemplate, { id });
});

test('a file survives its destruction by a revert, and its range by a template', async ({ page, launch }) => {
  const { VpcId } = await launch('Workshop', ['web']);
  await page.goto(`/labs/${VpcId}`);
  await runIn(page, 'web', 'echo treasure > /root/note');

  await test.step('take a snapshot', async () => {
    await rangeAction(page, 'Snapshots').click();
    await button(page, 'New Snapshot').click();
    await expectRefused(field(page, 'Name'), '', 'Snapshot must have a name');
    await field(page, 'Name').fill('With the note');
    await button(page, 'Take snapshot').click();
    await expectState(row(page, 'Snapshots', 'With the note'), 'Ready');
    await expectAccessible(page);
  });

  await test.step('destroy the file, and revert', async () => {
    expect(await runIn(page, 'web', 'rm /root/note; cat /root/note')).toContain('No such file');
    await tab(page, 'Range', 'Snapshots').click();
    await button(page, 'Revert to With the note').click();
    await confirm(page, 'Revert');
    expect(await runIn(page, 'web', 'cat /root/note')).toBe('treasure');
  });

  await test.step('template the range, and delete it', async () => {
    await rangeAction(page, 'Template').click();
    await field(page, 'Name').fill('Treasure hunt');
    await button(page, 'Create template').click();
    await expect(link(page, 'Treasure hunt')).toBeVisible(BOOT);

    await page.goto(`/labs/${VpcId}/settings/delete`);
    await button(page, 'Delete Range').click();
    await confirm(page, 'Delete Range', 'Workshop');
    await expect(page).toHaveURL('/labs');
    await expect(page.getByRole('article')).toHaveCount(0, BOOT);
  });

  await test.step('launch one copy from the list, and one from the wizard', async () => {
    await link(page, 'Range Templates').click();
    await button(page, 'Launch Treasure hunt').click();
    await field(page, 'Range Name').fill('Red');
    await button(page, 'Launch').click();
    await expect(heading(page, 'Red')).toBeVisible();
    expect(await runIn(page, 'web', 'cat /root/note; echo spent > /root/note')).toBe('treasure');

    await page.goto('/launch');
    await page.getByRole('link', { name: 'From a template' }).click();
    await page.getByRole('radio', { name: 'Treasure hunt' }).check();
    await button(page, 'Next').click();
    await field(page, 'Range Name').fill('Blue');
    await button(page, 'Launch').click();
    await expect(heading(page, 'Blue')).toBeVisible();
    expect(await runIn(page, 'web', 'cat /root/note')).toBe('treasure');
  });
});

test('a builder scripts, shares and versions a template, and makes an image', async ({
  page,
  api,
  launch,
}) => {
  const { VpcId } = await launch('Source', ['web']);

  await test.step('write a script with a parameter', async () => {
    await page.goto(`/labs/${VpcId}/settings/scripts`);
    await button(page, 'Add parameter').click();
    await expectRefused(field(page, 'Name of parameter 1'), 'my team', 'Use letters, digits and underscores');
    await field(page, 'Name of parameter 1').fill('TEAM');
    await field(page, 'Value of parameter 1').fill('nobody');
    await button(page, 'Save parameters').click();
    await expect(page.getByText('Saved the parameters')).toBeVisible();
    await link(page, 'Add script to web').click();
    await field(page, 'Script').fill('echo "Hello, $TEAM"');
    await button(page, 'Save script').click();
    await expectState(row(page, 'Launch scripts', 'web'), 'not run');
    await expectAccessible(page);
  });

  await test.step('template it, and share it', async () => {
    await tab(page, 'Settings', 'Template').click();
    await button(page, 'Create template').click();
    await link(page.getByRole('table', { name: 'Templates' }), 'Source').click(BOOT);
    await expect(button(page, 'Share privately')).toBeDisabled();
    await field(page, 'Share by email').fill('Ada <ADA@example.test>');
    await button(page, 'Share privately').click();
    await expect(page.getByRole('list', { name: 'Shared with' })).toHaveText('ada@example.test');
    await expectAccessible(page);
    await page.getByRole('switch', { name: 'Public' }).click();
    await expect(page.getByRole('dialog')).toContainText(/Values of parameters\s*TEAM.*Disks.*web/);
    await expectAccessible(page);
    await button(page, 'Cancel').click();
    await button(page, 'Revoke ada@example.test').click();
    await confirm(page, 'Revoke');
    await expect(page.getByRole('list', { name: 'Shared with' })).toBeHidden();
  });

  await test.step("launch it with a value, and read the script's output", async () => {
    await button(page, 'Launch').click();
    await field(page, 'Range Name').fill('Copy');
    await field(page, 'TEAM').fill("Ada's");
    await button(page, 'Launch').click();
    await expectState(systemRow(page, 'web'), 'running');
    await tab(page, 'Range', 'Settings').click();
    await tab(page, 'Settings', 'Launch scripts').click();
    await link(page, 'View output').click();
    await expect(page.getByText("Hello, Ada's")).toBeVisible();
  });
  const copyId = /vpc-\w+/.exec(page.url())![0];

  await test.step('make a custom image, find it in the wizard, and delete it', async () => {
    await page.goto(`/labs/${VpcId}`);
    await expectDisabledBecause(button(page, 'Update Range'), 'This range was not launched from a template');
    await link(page, 'web').click();
    await tab(page, 'System', 'Image').click();
    await field(page, 'Image name').fill('Golden');
    await button(page, 'Create image').click();
    await expect(page.getByText('Templating system...')).toBeVisible();

    await page.goto(`/labs/${VpcId}/addsystem`);
    await page.getByRole('radio', { name: 'Golden Container · A custom image' }).check(BOOT);
    await button(page, 'Delete this image').click();
    await confirm(page, 'Delete');
    await expect(page.getByRole('radio', { name: 'Golden' })).toBeHidden();
  });

  await test.step('make a new version, and update the copy', async () => {
    await (await openRange(api, VpcId)).add({ Name: 'db' });
    await page.goto(`/labs/${VpcId}/settings/template`);
    await page.getByRole('radio', { name: 'New version of a template' }).check();
    await button(page, 'Create version').click();
    await link(page.getByRole('table', { name: 'Templates' }), 'Source').click();
    await expect(page.getByText('Version 2 (current)')).toBeVisible(BOOT);

    const { InstanceId } = (await (await openRange(api, copyId)).read()).Systems.at(-1)!;
    await api(saveScript, { VpcId: copyId, InstanceId, Source: 'echo mine' });
    await page.goto(`/labs/${copyId}`);
    await button(page, 'Update Range').click();
    await expect(page.getByRole('dialog')).toContainText(
      /version 2 of Source.*Launch scripts, lost or replaced\s*web.*Added\s*db/,
    );
    await expectAccessible(page);
    await confirm(page, 'Update Range', 'Copy');
    await expectState(systemRow(page, 'db'), 'running');
  });

  await page.goto('/templates/tpl-unknown');
  await expect(page.getByText('Could not access template')).toBeVisible();
  await expect(page).toHaveURL('/templates');
});
