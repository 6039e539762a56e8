import { expect } from '@playwright/test';
import { execCommand } from '../../src/contract/ranges/systems/endpoints.ts';
import { archiveOf } from '../support/archives.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { button, confirm, field, heading, link } from './support/steps.ts';

const SITE = `# Greets whoever signs in.
- name: Welcome banner
  hosts: all
  gather_facts: false
  vars:
    greeting: Hello
  roles: [banner]
`;
const TASKS = `- name: Wait for the go-ahead
  raw: until test -e /root/go; do sleep 0.1; done
- name: Write the banner
  copy: { dest: /etc/motd, content: '{{ greeting }}' }
`;

/** The first run on a machine waits for Ansible's image to be built. */
const FIRST_RUN = { timeout: 400_000 };

test('a manager adds a playbook, reads it, and watches it change a system', async ({ page, api, launch }) => {
  test.slow();
  const { VpcId, Systems } = await launch('Workshop', ['web']);
  const { InstanceId } = Systems.find(({ Name }) => Name === 'web')!;
  const exec = async (Command: string) => (await api(execCommand, { VpcId, InstanceId, Command })).Stdout;
  const dialog = page.getByRole('dialog');
  const output = page.getByRole('log', { name: 'Output' });

  await page.goto(`/labs/${VpcId}/systems/${InstanceId}`);
  await link(page, 'Ansible Playbooks').click();
  await expect(link(page, 'Harden SSH')).toBeVisible();

  await test.step('add and read', async () => {
    async function send(name: string, buffer: Buffer) {
      await dialog
        .locator('input[type=file]')
        .setInputFiles({ name, buffer, mimeType: 'application/octet-stream' });
      await button(dialog, 'Upload').click();
    }
    await button(page, 'Add playbook').click();
    await send('tasks.yml', Buffer.from(TASKS));
    await expect(dialog).toContainText('The file is not a playbook');
    await send(
      'banner.zip',
      archiveOf('zip', [
        ['site.yml', SITE],
        ['roles/banner/tasks/main.yml', TASKS],
      ]),
    );

    await link(page, 'Welcome banner').click();
    await expect(page.getByRole('region', { name: 'site.yml' })).toContainText('roles: [banner]');
    await page.getByRole('combobox', { name: 'File' }).click();
    await page.getByRole('option', { name: 'roles/banner/tasks/main.yml' }).click();
    await expect(page.getByText('Write the banner')).toBeVisible();
    await link(page, 'Back').click();
  });

  await test.step('run', async () => {
    await button(page, 'Run Welcome banner').click();
    await field(dialog, 'greeting').fill('Good morning');
    await button(dialog, 'Run').click();
    await expect(output).toContainText('Wait for the go-ahead', FIRST_RUN);
    await expect(button(page, 'Cancel run')).toBeVisible();
    await exec('touch /root/go');
    await expect(page.getByText('Completed', { exact: true })).toBeVisible(FIRST_RUN);
    expect(await exec('cat /etc/motd')).toBe('Good morning');
    await expectAccessible(page);

    await link(page, 'History').click();
    await expect(page.getByRole('row', { name: 'Welcome banner' })).toContainText(/Completed.*\d s/);
  });

  await test.step('have it run at launch', async () => {
    await link(page, 'Catalog').click();
    await button(page, 'Run Welcome banner at launch').click();
    await confirm(page, 'Add');
    await expect(page.getByRole('region', { name: 'At launch' })).toContainText('Welcome banner');
    await button(page, 'Do not run Welcome banner at launch').click();
    await expect(heading(page, 'At launch')).toBeHidden();
  });

  await test.step('delete', async () => {
    await link(page, 'Playbooks').click();
    await button(page, 'Delete Welcome banner').click();
    await confirm(page, 'Delete');
    await expect(link(page, 'Welcome banner')).toBeHidden();
    await page.goto('/playbooks/gone?returnTo=/templates');
    await expect(page.getByText('could not find playbook')).toBeVisible();
    await expect(page).toHaveURL(/\/templates$/);
  });
});
