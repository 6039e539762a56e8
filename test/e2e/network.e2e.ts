import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, button, field, link } from './support/steps.ts';

test('the diagram follows the range, explains traffic, and exports as a picture', async ({
  page,
  api,
  launch,
}) => {
  const { VpcId, Subnets, Systems } = await launch('Drawing Board', ['client', 'server']);
  const server = Systems.find(({ Name }) => Name === 'server')!;
  const diagram = page.getByRole('region', { name: 'Network diagram' });
  const verdict = page.getByRole('region', { name: 'Verdict' });
  const serverCard = diagram.getByRole('link', { name: /^server,/ });

  await page.goto(`/labs/${VpcId}`);
  await link(page, 'Network').click();
  for (const text of ['Internet off', 'Drawing Board', '10.10.0.0/16', 'Front', '10.10.1.0/24', 'Admin Box'])
    await expect(diagram.getByText(text, { exact: true })).toBeInViewport();

  await test.step('check traffic', async () => {
    for (const [label, name] of Object.entries({ From: 'client', To: 'server' })) {
      await page.getByRole('combobox', { name: label, exact: true }).click();
      await page.getByRole('option', { name }).click();
    }
    await expect(verdict).toContainText(
      /Passes.*Rule 1, “Range network”, allows all traffic from 10\.10\.0\.0\/16/,
    );

    const web = { protocol: 'tcp', fromPort: 80, toPort: 80, ipRange: '10.10.0.0/24' } as const;
    await api(saveSubnet, { VpcId, SubnetId: Subnets[0]!.Id, Subnet: { Inbound: [web] } });
    await expect(verdict).toContainText(/Blocked.*Front · Inbound.*No rule allows TCP 22 from 10\.10\.0\./);
    await page.getByPlaceholder('From a system').fill('nothing of that name');
    await expect(page.getByRole('option', { name: 'No such system', disabled: true })).toBeVisible();
    await expectAccessible(page);
    await page.getByPlaceholder('From a system').blur();

    await field(page, 'Port').fill('80');
    await expect(page).toHaveURL(/port=80/);
    await page.reload();
    await expect(verdict).toContainText(/Passes.*Rule 1 allows TCP 80 from 10\.10\.0\.0\/24/);
  });

  await test.step('export', async () => {
    const downloading = page.waitForEvent('download');
    await button(page, 'Export PNG').click();
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('drawing_board-network.png');

    // The router's gold is there only if the drawing, and not just its background, got into the picture.
    const hasGold = await page.evaluate(`(async () => {
      const bytes = Uint8Array.from(atob('${await readFile(await download.path(), 'base64')}'), (c) => c.charCodeAt(0));
      const picture = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
      pen.drawImage(picture, 0, 0);
      return new Uint32Array(pen.getImageData(0, 0, picture.width, picture.height).data.buffer).includes(0xff30c2f2);
    })()`);
    expect(hasGold).toBe(true);
  });

  await api(setPower, { VpcId, Power: 'off', InstanceIds: [server.InstanceId] });
  await expect(serverCard).toHaveAccessibleName(/stopped$/, BOOT);
  await expect(verdict).toContainText('once server is running');
  await serverCard.click();
  await expect(page).toHaveURL(new RegExp(`/systems/${server.InstanceId}`));
});
