import { expect } from '@playwright/test';
import { runScript, saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { blankRange, ended } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, link } from './support/steps.ts';

test("an operator watches the machine's capacity, and work as it runs and fails", async ({ page, api }) => {
  const panel = (name: string) => page.getByRole('region', { name });
  const cutOff = () => page.route('**/api/operator/status', (route) => route.abort());
  await cutOff();
  await page.goto('/operator');
  await expect(page.getByRole('alert')).toContainText('Failed to load the status');
  await page.unrouteAll();
  await expect(panel('This machine')).toContainText(/Memory[\d.]+ [MG]B spare for ranges/);
  await expect(panel('Running work')).toContainText('Nothing is under way');

  const range = await blankRange(api, { Name: 'Harbour Office' });
  async function startScript(Name: string, Source: string) {
    const system = { VpcId: range.VpcId, InstanceId: await range.add({ Name }) };
    await api(saveScript, { ...system, Source });
    return api(runScript, system);
  }
  await ended(api, startScript('mail', 'exit 3'));
  await startScript('web', 'sleep 600');
  await expect(panel('Running work')).toContainText(/Harbour Office.*script/i, BOOT);
  await expect(panel('This machine')).toContainText('1 range with 2 systems on');
  await expect(panel('Failures')).toContainText(/Harbour Office.*mail: /);
  await expectAccessible(page);

  await cutOff();
  await expect(page.getByRole('note').filter({ hasText: 'These figures are out of date' })).toBeVisible();
  await link(panel('Failures'), 'Harbour Office').click();
  await expect(page).toHaveURL(`/labs/${range.VpcId}/activity`);
});
