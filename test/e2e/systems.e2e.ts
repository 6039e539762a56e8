import { expect } from '@playwright/test';
import { getRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { takeSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { addSystem, execCommand } from '../../src/contract/ranges/systems/endpoints.ts';
import { finished } from '../support/ranges.ts';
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
  link,
  systemRow,
} from './support/steps.ts';
import { connectTo } from './support/terminal.ts';

const UNBROKEN = 'Quicker'.repeat(14);
const IN_USE = "IP is already in use by another system's network interface";

test('the add-system wizard explains each mistake, and makes the machine that was asked for', async ({
  page,
  api,
  launch,
}) => {
  const { VpcId, Subnets } = await launch('Workshop');
  await page.goto(`/labs/${VpcId}`);
  await button(page, 'New System').click();
  await expect(field(page, 'Hostname')).toBeVisible();
  await expect(link(page, 'Systems')).toHaveAttribute('aria-current');

  await test.step('name and image', async () => {
    await expectRefused(field(page, 'Name'), '', 'System must have a name');
    await expect(page.getByText('You need to choose an operating system')).toBeVisible();
    await expectAccessible(page);
    await field(page, 'Name').fill('Mail Relay');
    await expectRefused(field(page, 'Hostname'), 'mail_relay', 'Hostname must be 1 to 63 letters');
    await field(page, 'Hostname').fill('relay');
    await page.getByRole('radio', { name: /^Debian 12 light/ }).check();
    await button(page, 'Next').click();
  });

  await test.step('size', async () => {
    const disk = field(page, 'Disk size (GB)');
    await expectRefused(disk, '2.5', 'Disk size is invalid');
    await expectRefused(disk, '301', 'Disk must be less than 300 GB');
    await expectRefused(disk, '0', 'Disk size must be at least');
    await expect(page.getByText('You need to choose a system type')).toBeVisible();
    await disk.fill('5');
    await page.getByRole('radio', { name: /^small/ }).check();
    await button(page, 'Next').click();
  });

  await test.step('network', async () => {
    const address = field(page, 'IP address');
    await expectRefused(address, 'ten', 'Enter a valid IP address');
    await expectRefused(address, '10.10.9.9', 'System IP must be in the chosen subnet');
    await expectRefused(address, '10.10.0.3', 'The first 4 and last IP in a subnet are reserved');
    await expectRefused(address, '10.10.0.4', IN_USE);
    await address.fill('10.10.0.25');
  });

  await test.step("the server's refusal brings back the step of its field", async () => {
    const SubnetId = Subnets.find((subnet) => !subnet.Admin)!.Id;
    await api(addSystem, {
      VpcId,
      SubnetId,
      Name: UNBROKEN,
      Hostname: 'relay',
      ImageId: 'debian-light',
      Type: 'small',
    });
    await button(page, 'Launch').click();
    await expect(field(page, 'Hostname')).toHaveAccessibleDescription(
      /^Another system in this range has that hostname/,
    );
    await field(page, 'Hostname').clear();
    await button(page, 'Next').click();
    await button(page, 'Next').click();
    await button(page, 'Launch').click();
  });

  const terminal = await connectTo(page, 'Mail Relay');
  expect((await terminal.run('hostname -s')).output).toBe('mail-relay');
  expect((await terminal.run('ip -4 -o address')).output).toContain('10.10.0.25/24');
  await terminal.page.close();

  await expect(button(page, `Reboot ${UNBROKEN}`)).toBeInViewport({ ratio: 1 });
  await field(page, 'Search systems').fill('0.25');
  await expect(systemRow(page, UNBROKEN)).toBeHidden();
  await link(page, 'Mail Relay').click();
  await expect(page.getByRole('region', { name: 'Overview' })).toContainText('5 GB');
  await expectAccessible(page);
  const { InstanceId } = (await api(getRange, { vpcId: VpcId })).Systems.find(
    ({ Name }) => Name === 'Mail Relay',
  )!;
  await finished(api, api(takeSnapshot, { VpcId, InstanceId, CustomerName: 'Before the patch' }));
  await link(page, 'Delete').click();
  await expect(page.getByText('Before the patch')).toBeVisible();
  await button(page, 'Delete System').click();
  await expect(page.getByRole('dialog')).toContainText('Before the patch');
  await expectAccessible(page);
  await confirm(page, 'Delete System');
  await expect(systemRow(page, UNBROKEN)).toBeVisible();
  await expect(systemRow(page, 'Mail Relay')).toBeHidden(BOOT);

  await test.step('a partly stopped range can be started', async () => {
    await button(page, `Stop ${UNBROKEN}`).click();
    await expect(button(page, 'Start')).toBeVisible(BOOT);
    await expectAccessible(page);
    await button(page, 'Start').click();
    await expect(button(page, `Reboot ${UNBROKEN}`)).toBeEnabled(BOOT);
    await expect(button(page, 'Start')).toBeHidden();
  });
});

test('power acts on a system and on the range, and the Admin Box asks first', async ({
  page,
  api,
  launch,
}) => {
  const { VpcId, Systems } = await launch('Switchboard', ['alpha']);
  const { InstanceId } = Systems.find((system) => system.Name === 'alpha')!;
  const bootTime = async () =>
    (await api(execCommand, { VpcId, InstanceId, Command: "cut -d' ' -f22 /proc/1/stat" })).Stdout;
  await page.goto(`/labs/${VpcId}`);
  const alpha = systemRow(page, 'alpha');
  const adminBox = systemRow(page, 'Admin Box');

  await test.step('a system', async () => {
    await button(page, 'Stop alpha').click();
    await expectState(alpha, 'stopped');
    await expectDisabledBecause(button(page, 'Reboot alpha'), 'The system is stopped');
    await expect(button(alpha, 'Connect via SSH')).toBeDisabled();
    await button(page, 'Start alpha').click();
    await expectState(alpha, 'running');

    const before = await bootTime();
    await button(page, 'Reboot alpha').click();
    await expect.poll(() => bootTime().catch(() => before), BOOT).not.toBe(before);
    await expectState(alpha, 'running');
  });

  await test.step('the Admin Box', async () => {
    await button(page, 'Stop Admin Box').click();
    await confirm(page, 'Cancel');
    await expect(button(page, 'Stop Admin Box')).toBeFocused();
    await expectState(adminBox, 'running');
    await button(page, 'Stop Admin Box').click();
    await confirm(page, 'Stop Admin Box');
    await expectState(adminBox, 'stopped');
    await expectDisabledBecause(button(alpha, 'Connect via SSH'), 'The Admin Box is off');
    await button(page, 'Start Admin Box').click();
    await expect(button(alpha, 'Connect via SSH')).toBeEnabled(BOOT);
  });

  await test.step('the range', async () => {
    await button(page, 'Stop').click();
    await expectState(alpha, 'stopped');
    await expectState(adminBox, 'stopped');
    await expectDisabledBecause(button(page, 'Reboot'), 'The range is stopped');
    await button(page, 'Start').click();
    await expectState(alpha, 'running');

    const before = await bootTime();
    await button(page, 'Reboot').click();
    await expect.poll(() => bootTime().catch(() => before), BOOT).not.toBe(before);
  });

  await link(page, 'Activity').click();
  const stage = page.getByRole('group').filter({ hasText: 'alpha' }).last();
  await stage.getByText('alpha').first().click();
  await expect(stage).toContainText(/\d (ms|s)/);
  await expectAccessible(page);
});
