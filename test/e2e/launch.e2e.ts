import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { getRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import {
  button,
  confirm,
  expectRefused,
  expectState,
  field,
  link,
  rangeTile,
  systemRow,
} from './support/steps.ts';

test('the blank wizard explains each mistake, and launches what was entered', async ({ page, api }) => {
  await page.goto('/launch');
  await page.getByRole('link', { name: 'Blank Range' }).click();

  await test.step('name and network', async () => {
    await expectRefused(field(page, 'Range Name'), ' ', 'Range must have a name');
    await field(page, 'Range Name').fill('Office');
    const network = field(page, 'Network Range');
    await expect(network).toHaveValue('10.10.0.0/16');
    await expectRefused(network, '10.0.0.0/8', 'Range Network CIDR is not valid');
    await network.fill('11.0.0.0/16');
    await expect(page.getByText('This is public address space')).toBeVisible();
    await expectAccessible(page);
    await network.fill('10.20.0.0/16');
    await button(page, 'Next').click();
  });

  await test.step('subnets', async () => {
    await expect(field(page, 'CIDR of admin subnet')).toHaveValue('10.20.255.240/28');
    await expect(field(page, 'CIDR of admin subnet')).not.toBeEditable();
    await button(page, 'Delete subnet 1').click();
    await button(page, 'Next').click();
    await expect(page.getByText('Range must have at least 1 subnet')).toBeVisible();

    await button(page, 'Add Subnet').click();
    await button(page, 'Add Subnet').click();
    const second = field(page, 'CIDR of subnet 2');
    await expect(second).toHaveValue('10.20.1.0/24');
    await expectRefused(second, '10.20.1.0/29', 'Enter a valid CIDR range from /16 to /28');
    await expectRefused(second, '10.30.1.0/24', 'CIDR range must be in VPC');
    await expectRefused(second, '10.20.0.128/25', 'CIDR range overlaps with an existing subnet');
    await expect(page.getByText('Subnet CIDRs are not valid')).toBeVisible();
    await expectAccessible(page);
    await second.fill('10.20.5.0/24');
    await button(page, 'Next').click();
  });

  await test.step('attacker interface', async () => {
    const address = field(page, 'Attacker VPN Interface IP');
    await expect(address).toHaveValue('10.20.0.4');
    await expectRefused(address, '10.20', 'Enter a valid IP address');
    await expectRefused(address, '10.20.9.9', 'Interface IP must be in a subnet');
    await expectRefused(
      address,
      '10.20.5.255',
      'The first 4 and last IP in a subnet are reserved and cannot be used.',
    );
    await address.fill('10.20.5.9');
    await button(page, 'Launch').click();
    await expect(button(page, 'Launched!')).toBeDisabled();
    await address.fill('10.20.5.10');
    await expect(button(page, 'Launch')).toBeEnabled();
  });

  page.once('dialog', (question) => question.accept());
  await link(page, 'Exit').click();
  await link(rangeTile(page, 'Office'), 'Manage').click();
  await expectState(systemRow(page, 'Admin Box'), 'running');
  const range = await api(getRange, { vpcId: page.url().split('/').at(-2)! });
  expect(range.AttackerInterface).toBe('10.20.5.9');
  expect(range.Subnets.map((subnet) => subnet.CidrBlock).toSorted()).toEqual([
    '10.20.0.0/24',
    '10.20.255.240/28',
    '10.20.5.0/24',
  ]);
});

test("a range's settings hand out its SSH key, and force its deletion", async ({ page, launch }) => {
  const { VpcId } = await launch('Key / Lock');
  await page.goto(`/labs/${VpcId}/settings`);

  for (const [label, fileName, start] of [
    ['Private key (.pem)', 'key___lock.pem', '-----BEGIN OPENSSH PRIVATE KEY-----'],
    ['Public key (.pub)', 'key___lock.pub', 'ssh-ed25519 '],
  ] as const) {
    const saved = page.waitForEvent('download');
    await button(page, label).click();
    const download = await saved;
    expect(download.suggestedFilename()).toBe(fileName);
    expect(await readFile(await download.path(), 'utf8')).toContain(start);
  }
  await expectAccessible(page);

  await link(page, 'Delete range').click();
  await button(page, 'Force Delete Range').click();
  await confirm(page, 'Force Delete Range', 'Key / Lock');
  await expect(page.getByText("You don't currently have any ranges")).toBeVisible();
});
