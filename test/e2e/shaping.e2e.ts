import { expect } from '@playwright/test';
import { getRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { setLimits } from '../../src/contract/ranges/lifecycle/settings.ts';
import { saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { openRange } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, button, confirm, expectDisabledBecause, expectRefused, field, link } from './support/steps.ts';

test.afterEach(({ api }) => api(setLimits, { RAM: null, vCPU: null }));

test('a builder shapes a range by hand, and its machine follows', async ({ page, api, launch }) => {
  const { VpcId, Systems } = await launch('Smithy', ['anvil']);
  const { InstanceId } = Systems.find(({ Name }) => Name === 'anvil')!;
  const range = await openRange(api, VpcId);
  const inGuest = (command: string) =>
    expect.poll(() => range.output(InstanceId, command).catch(String), BOOT);
  const tab = (bar: string, name: string) =>
    link(page.getByRole('navigation', { name: bar, exact: true }), name);
  const expectText = (text: string | RegExp) => expect(page.getByText(text)).toBeVisible();
  const dmz = async () => (await api(getRange, { vpcId: VpcId })).Subnets.find(({ Name }) => Name === 'DMZ')!;

  await test.step('settings', async () => {
    const checkedIn = page.waitForRequest('**/api/checkin');
    await page.goto(`/labs/${VpcId}/settings`);
    expect((await checkedIn).postDataJSON()).toEqual({ VpcId, IdleTime: 0 });
    await expectText(/Powered ON at/);
    await expectRefused(field(page, 'Name'), '', 'Range must have a name');
    await field(page, 'Name').fill('Forge');
    await field(page, 'Auto-off').selectOption('1 day');
    await button(page, 'Save').click();
    await expectText('24 hours 0 minutes');
    await expectAccessible(page);
  });

  await test.step('a new subnet', async () => {
    await tab('Settings', 'Subnets').click();
    await expectDisabledBecause(button(page, 'Delete Front'), 'A subnet that has network interfaces');
    await button(page, 'New Subnet').click();
    await field(page, 'Name').fill('DMZ');
    await expectRefused(field(page, 'CIDR'), '10.10.0.0/23', 'CIDR range overlaps with an existing subnet');
    await field(page, 'CIDR').fill('10.10.7.0/24');
    await expect(field(page, 'Ports of inbound rule 1')).toBeDisabled();
    await button(page.getByRole('region', { name: 'Inbound rules' }), 'Add Rule').click();
    await expectRefused(field(page, 'Ports of inbound rule 3'), '90-80', 'Ports must be *');
    await expectRefused(field(page, 'Source of inbound rule 3'), '10.0.0.0/33', 'Enter a valid CIDR range');
    await expectAccessible(page);
    await field(page, 'Ports of inbound rule 3').fill('80-90');
    await field(page, 'Source of inbound rule 3').fill('0.0.0.0/0');
    await button(page, 'Create Subnet').click();
    await link(page, 'DMZ').click();
    expect((await dmz()).Inbound[2]).toMatchObject({ fromPort: 80, toPort: 90, ipRange: '0.0.0.0/0' });
  });

  await test.step('a colleague saves another field first', async () => {
    await button(page, 'Delete inbound rule 1').click();
    await api(saveSubnet, { VpcId, SubnetId: (await dmz()).Id, Subnet: { Description: 'Theirs' } });
    await expect(field(page, 'Description')).toHaveValue('Theirs');
    await button(page, 'Save').click();
    await expect(page.getByRole('row', { name: /DMZ/ })).toContainText(/Theirs.*2 rules/);
  });

  await test.step('DHCP', async () => {
    await tab('Settings', 'DHCP').click();
    const dhcp = page.getByRole('region', { name: 'DHCP' });
    const domains = field(page.getByRole('region', { name: 'Admin VPN' }), 'Domains');
    await expectRefused(field(dhcp, 'Domain name'), 'forge..test', 'Enter a valid domain name');
    await expectRefused(field(dhcp, 'DNS servers'), '10.10.0', 'IP Addresses are not valid');
    await expectRefused(domains, 'a b', 'Domains are not valid');
    await field(dhcp, 'Domain name').fill('forge.test');
    await field(dhcp, 'DNS servers').clear();
    await domains.fill('forge.test');
    await button(page, 'Save').click();
    await expectText('Changes to VPN settings will take effect when the Admin Box is stopped');
    await inGuest('cat /etc/resolv.conf').toContain('forge.test');
  });

  await test.step('hostname and a second interface', async () => {
    await page.goto(`/labs/${VpcId}/systems/${InstanceId}`);
    await field(page, 'Hostname').fill('bellows');
    await button(page, 'Save').click();
    await inGuest('hostname -s').toBe('bellows');

    await tab('System', 'Network').click();
    await page.getByRole('radio', { name: /^DMZ/ }).check();
    await expectRefused(field(page, 'IP address'), '10.10.0.9', 'System IP must be in the chosen subnet');
    await field(page, 'IP address').fill('10.10.7.9');
    await button(page, 'Add Interface').click();
    await expectText('Adding interface... This may take a few moments.');
    await inGuest('ip -4 -o address').toContain('10.10.7.9/24');
    await button(page, 'Delete 10.10.7.9').click();
    await confirm(page, 'Delete Interface');
    await expectText('Deleting interface... This may take a few moments.');
  });

  await test.step('specs, within a limit', async () => {
    await tab('System', 'Specs').click();
    await button(page, 'Save').click();
    await expectText('No changes to save');
    await page.getByRole('radio', { name: /^large/ }).check();
    await expectRefused(
      field(page, 'Disk size (GB)'),
      '9',
      'Only one of disk or type can be changed at once',
    );
    await field(page, 'Disk size (GB)').fill('8');
    const { RAM, vCPU } = (await range.read()).resources;
    await api(setLimits, { RAM: RAM.usage, vCPU: vCPU.usage });
    await button(page, 'Save and reboot').click();
    await expect(page.getByRole('dialog', { name: 'Not enough resources available' })).toBeVisible();
    await confirm(page, 'OK');
  });

  await test.step('credentials', async () => {
    await range.output(InstanceId, 'useradd -m smith && echo smith:tongs | chpasswd');
    page.once('dialog', (question) => question.accept());
    await tab('System', 'Credentials').click();
    await field(page, 'Username').fill('smith');
    await field(page, 'Password').fill('tongs');
    await button(page, 'Save').click();
    await inGuest('whoami').toBe('smith');

    await button(page, 'Add Credential').click();
    const dialog = page.getByRole('dialog');
    await field(dialog, 'Protocol').selectOption('RDP');
    await expect(field(dialog, 'Port')).toHaveValue('3389');
    await expectRefused(field(dialog, 'Username'), '', 'Enter a username');
    await field(dialog, 'Username').fill('apprentice');
    await button(dialog, 'Save').click();
    await page.getByRole('cell', { name: 'apprentice', exact: true }).waitFor();
    await page.reload();
    await expect(field(page, 'Password')).toHaveValue('Stored');
    await expectAccessible(page);
  });

  await page.goto('/labs');
  await expect(page.getByRole('region', { name: 'Resource availability' })).toContainText('None');
});
