import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { SMALL_RANGE } from '../support/range-files.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { button, expectState, field, link, systemRow } from './support/steps.ts';

const asFile = (text: string) => ({ name: 'lab.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });

test('a range is launched from a file, exported, and changed by the edited export', async ({ page }) => {
  await page.goto('/launch');
  await page.getByRole('link', { name: 'From a file' }).click();
  await field(page, 'File').setInputFiles(asFile(SMALL_RANGE.replace('hostname', 'host')));
  await expect(page.getByRole('alert')).toContainText('lab.yaml:3: systems[0].host: There is no such field');

  await field(page, 'File').setInputFiles(asFile(SMALL_RANGE));
  await expect(page.getByRole('table', { name: 'Changes' })).toContainText('Debian 12 light at 10.10.0.10');
  await expectAccessible(page);
  await button(page, 'Launch').click();
  await expectState(systemRow(page, 'box'), 'running');

  await link(page.getByRole('main'), 'Settings')
    .or(page.getByRole('tab', { name: 'Settings' }))
    .click();
  const downloading = page.waitForEvent('download');
  await button(page, 'Export').click();
  const exported = await readFile(await (await downloading).path(), 'utf8');

  await button(page, 'Apply a file').click();
  await field(page, 'File').setInputFiles(asFile(exported));
  await expect(page.getByText('The range is as the file says.')).toBeVisible();
  await field(page, 'File').setInputFiles(asFile(exported.replace('name: Small', 'name: Tiny')));
  await expect(page.getByText('name: Small → Tiny')).toBeVisible();
  await field(page, 'File').setInputFiles(asFile(exported.replace('type: small', 'type: medium')));
  await expect(page.getByText('type: small → medium')).toBeVisible();
  await button(page, 'Make 1 change').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.goBack();
  await expect(systemRow(page, 'box')).toContainText('2 vCPU · 2 GB RAM');
});
