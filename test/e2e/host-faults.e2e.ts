import { expect } from '@playwright/test';
import { OPERATOR } from '../support/installation.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/stand-in.ts';
import {
  button,
  confirm,
  expectRefused,
  expectState,
  field,
  heading,
  link,
  rangeTile,
  systemRow,
} from './support/steps.ts';

test('a first operator meets a host that cannot host, is short of memory, and fails a system', async ({
  page,
  standIn,
}) => {
  const { provider, setupLink } = standIn;
  const { status, images } = provider;
  const check = {
    Name: 'Containers',
    Status: 'failed',
    Detail: 'runc is missing',
    Mend: 'Install runc',
  } as const;
  Object.assign(provider, { status: () => ({ ready: false, checks: [check] }) });

  await test.step('the first account', async () => {
    await page.goto('/');
    await expect(page.getByText('There are no accounts yet')).toBeVisible();
    await page.goto(setupLink);
    await field(page, 'Name').fill('Operator');
    await field(page, 'Email').fill(OPERATOR.email);
    await expectRefused(field(page, 'Password'), 'Ab-1', 'Password must be at least 8 characters');
    await field(page, 'Password').fill(OPERATOR.password);
    await expectRefused(field(page, 'Repeat password'), 'Other-one-1', 'Passwords must match');
    await field(page, 'Repeat password').fill(OPERATOR.password);
    await button(page, 'Create account').click();
  });

  await test.step('the hosting page says why, and notices the mend', async () => {
    await expect(page).toHaveURL('/aws');
    await expect(page.getByRole('row', { name: 'Containers' })).toContainText('Install runc');
    await expect(link(page, 'Connect AWS')).toBeVisible();
    await expectAccessible(page);

    const building = images().map((image) => ({
      ...image,
      Pending: image.Id === 'attacker',
      Progress: 'Unpacking nmap',
    }));
    Object.assign(provider, { status, images: () => building });
    provider.emit({ type: 'hosting' });
    await expect(link(page, 'Connect AWS')).toBeHidden();
    await link(page, 'Go to ranges').click();
    await expect(page.getByRole('region', { name: 'Preparing images' })).toContainText('Unpacking nmap');
    await expectAccessible(page);

    provider.images = images;
    provider.emit({ type: 'hosting' });
    await expect(heading(page, 'Preparing images')).toBeHidden();
  });

  await test.step('a shortage opens its dialog', async () => {
    provider.short = 'only 90 MB of memory is free';
    await link(page, 'Launch the introductory range').click();
    await button(page, 'Next').click();
    await button(page, 'Launch').click();
    await expect(page.getByRole('dialog', { name: 'Not enough resources available' })).toContainText(
      provider.short,
    );
    await expectAccessible(page);
    await confirm(page, 'OK');
    provider.short = undefined;
  });

  await test.step('a system that fails shows its cause and Retry, and the others run', async () => {
    provider.before = ({ verb, rangeId, systemId }) => {
      if (verb === 'startSystem' && provider.system(rangeId!, systemId!)?.spec.hostname === 'attacker') {
        throw new Error('No space left on device');
      }
    };
    await button(page, 'Launch').click();
    await link(rangeTile(page, 'Introductory Range'), 'Manage').click();
    await expectState(systemRow(page, 'Attacker'), 'launch failed');
    await expectState(systemRow(page, 'Web Server'), 'running');
    await expect(button(systemRow(page, 'Attacker'), 'Connect via SSH')).toBeDisabled();
    await expect(page.getByRole('alert')).toContainText('No space left on device');
    await expectAccessible(page);

    provider.before = undefined;
    await button(page, 'Retry Attacker').click();
    await expectState(systemRow(page, 'Attacker'), 'running');
    await expect(page.getByRole('alert')).toBeHidden();
  });

  await test.step('a system that was filling the disk shows as paused, until it is rebooted', async () => {
    const [rangeId, { systems }] = [...provider.ranges][0]!;
    const writer = [...systems.values()].find(({ spec }) => spec.hostname === 'attacker')!;
    writer.paused = true;
    provider.emit({ type: 'range', rangeId });
    await expectState(systemRow(page, 'Attacker'), 'paused');
    await expect(page.getByRole('note').filter({ hasText: "filling the host's disk" })).toBeVisible();
    await expect(button(systemRow(page, 'Attacker'), 'Connect via SSH')).toBeDisabled();
    await expectAccessible(page);

    provider.before = ({ verb }) => verb === 'stopSystem' && (writer.paused = false);
    await button(page, 'Reboot Attacker').click();
    await expectState(systemRow(page, 'Attacker'), 'running');
  });

  await test.step('an import that failed with no page open is shown where its image would be', async () => {
    provider.before = ({ verb }) =>
      verb === 'importImage' && Promise.reject(new Error('The image is encrypted'));
    const form = { file: { name: 'lab.qcow2', mimeType: 'text/plain', buffer: Buffer.from('bytes') } };
    const headers = { origin: new URL(page.url()).origin };
    await page.request.post('/api/images/import?Name=Lab&Contents=disk', { multipart: form, headers });
    await page.goto(`/labs/${[...provider.ranges.keys()][0]}/addsystem`);
    await expect(page.getByRole('note').filter({ hasText: 'Lab was not imported' })).toContainText(
      'is encrypted',
    );
    await expectAccessible(page);
  });
});
