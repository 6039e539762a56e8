import { expect } from '@playwright/test';
import {
  createScenario,
  deleteScenario,
  listScenarios,
} from '../../src/contract/exercises/scenarios/endpoints.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { button, field } from './support/steps.ts';

test('a scenario is exported as a bundle, and imported under another name', async ({ page, api }) => {
  const { ScenarioId } = await api(createScenario, { name: 'Packed' });
  await page.goto(`/scenarios/${ScenarioId}`);
  await button(page, 'Export bundle').click();
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download' }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('Packed.tiltyard');

  await page.goto('/scenarios');
  await button(page, 'Import bundle').click();
  const dialog = page.getByRole('dialog');
  const [file, submit] = [
    dialog.locator('input[type=file]'),
    dialog.getByRole('button', { name: 'Import', exact: true }),
  ];
  await file.setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('notes') });
  await submit.click();
  await expect(dialog.getByText('The file is not a zip')).toBeVisible();
  await expectAccessible(page);
  await file.setInputFiles(await download.path());
  await field(page, 'Name').fill('Unpacked');
  await submit.click();
  await button(page, 'Open scenario').click();
  await expect(page.getByRole('heading', { name: 'Unpacked', level: 1 })).toBeVisible();

  for (const { ScenarioId: id, Name } of (await api(listScenarios, {})).Scenarios)
    if (/^(Unp|P)acked$/.test(Name)) await api(deleteScenario, { id });
});

test('the API docs open from the keys, call only this server, and need no inline script', async ({
  page,
  context,
  baseURL,
}) => {
  const origins = new Set<string>();
  context.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto('/settings');
  const opening = context.waitForEvent('page');
  await page.getByRole('link', { name: 'API docs' }).click();
  const docs = await opening;
  await docs.getByRole('link', { name: 'scenarios', exact: true }).click();
  await docs.getByText("The organisation's scenarios and the public ones").click();
  await docs.getByRole('button', { name: 'Try it out' }).click();
  await docs.getByRole('button', { name: 'Execute' }).click();
  await expect(docs.locator('.live-responses-table')).toContainText('"result": "success"');
  expect([...origins]).toEqual([baseURL]);
});
