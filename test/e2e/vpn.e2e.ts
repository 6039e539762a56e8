// The page, on a provider that runs nothing. Real clients connect in `test/conformance/local/ways-in.test.ts`.
import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { createClient } from '../../src/contract/client.ts';
import { signIn as signInCall } from '../../src/contract/people/auth/endpoints.ts';
import { setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { OPERATOR } from '../support/installation.ts';
import { blankRange, finished } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { startWithOperator } from './support/accounts.ts';
import { test } from './support/base.ts';
import {
  button,
  confirm,
  expectDisabledBecause,
  expectRefused,
  field,
  link,
  signIn,
} from './support/steps.ts';

test('VPN configs are made, downloaded, seen connected and revoked', async ({ page }) => {
  const server = await startWithOperator({});
  try {
    const { token } = await createClient({ baseUrl: server.url })(signInCall, OPERATOR);
    const call = createClient({ baseUrl: server.url, token });
    const { VpcId } = await blankRange(call, { Name: 'Harbour' });
    await server.db.updateTable('organisations').set({ certLimit: 2 }).execute();
    await page.goto(`${server.url}/labs/${VpcId}`);
    await signIn(page, OPERATOR);
    await link(page, 'VPN').click();
    await expect(page.getByText('No VPN configs yet')).toBeVisible();

    const dialog = page.getByRole('dialog');
    await button(page, 'New VPN Config').click();
    await expectRefused(field(dialog, 'Name'), ' ', 'VPN config must have a name');
    await field(dialog, 'Name').fill("Ada's Laptop #1");
    await dialog.getByRole('radio', { name: 'Admin' }).check();
    await dialog.getByRole('radio', { name: 'Windows' }).check();
    await expectAccessible(page);
    await confirm(page, 'Create');
    await button(page, 'New VPN Config').click();
    await confirm(page, 'Create', 'kali');
    await expectDisabledBecause(button(page, 'New VPN Config'), 'You have reached the limit of 2');

    const downloading = page.waitForEvent('download');
    await button(page, "Download Ada's Laptop #1").click();
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('ada_s_laptop__1.ovpn');
    expect(await readFile(await download.path(), 'utf8')).toMatch(/^client\r\n[^]+<\/tls-crypt>\r\n$/);

    const hosted = server.provider.ranges.get(VpcId)!;
    const [clientId, since] = [hosted.vpn!.clients[0]!.id, new Date().toISOString()];
    hosted.vpnSessions = [{ clientId, since, from: '192.0.2.7', bytesReceived: 4096, bytesSent: 2 ** 21 }];
    const row = page.getByRole('row').filter({ hasText: "Ada's Laptop" });
    await expect(row).toContainText(
      /AdminWindows172\.19\.254\.2Connected.*From 192\.0\.2\.7, 4 KB up, 2 MB down/,
    );
    await expectAccessible(page);

    await button(page, "Revoke Ada's Laptop #1").click();
    await expect(dialog).toContainText('its connection is dropped');
    await confirm(page, 'Revoke');
    await expect(row).toBeHidden();
    await finished(call, call(setPower, { VpcId, Power: 'off' }));
    await expect(page.getByRole('note')).toContainText('The Admin Box is off');
  } finally {
    await server.stop();
  }
});
