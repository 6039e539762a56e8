import { expect } from '@playwright/test';
import { getRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveCredentials } from '../../src/contract/ranges/systems/settings.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test as base } from './support/fixtures.ts';
import { BOOT, button } from './support/steps.ts';
import { terminalOn } from './support/terminal.ts';

const test = base.extend<{ terminal: ReturnType<typeof terminalOn> & { VpcId: string; InstanceId: string } }>(
  {
    async terminal({ page, launch }, use) {
      const { VpcId, Systems } = await launch('Shells', ['alpha']);
      const { InstanceId } = Systems.find((system) => system.Name === 'alpha')!;
      await page.goto(`/console/${VpcId}/${InstanceId}`);
      const terminal = terminalOn(page);
      await terminal.expectConnected();
      await use({ ...terminal, VpcId, InstanceId });
    },
  },
);

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('the terminal resizes, copies, pastes and survives a flood', async ({ page, terminal }) => {
  await expectAccessible(page);

  await test.step('resize', async () => {
    const columns = async () => Number((await terminal.run('stty size')).output.split(' ')[1]);
    const wide = await columns();
    await page.setViewportSize({ width: 700, height: 600 });
    await expect.poll(columns).toBeLessThan(wide * 0.6);
  });

  await test.step('Ctrl-C copies a selection, and otherwise interrupts', async () => {
    await terminal.type('clear; echo $((6 * 7))lances; sleep 600');
    await expect(terminal.screen).toContainText('42lances');
    const { x, y } = (await terminal.screen.boundingBox())!;
    await page.mouse.dblclick(x + 20, y + 8);
    await page.keyboard.press('Control+c');
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('42lances');
    await page.keyboard.press('Control+c');
    expect((await terminal.run('echo awake')).output).toBe('awake');
  });

  await test.step('a paste of several frames arrives whole', async () => {
    await page.evaluate(`navigator.clipboard.writeText('${'é'.repeat(49)}\\n'.repeat(1000))`);
    await terminal.type('clear; echo "paste $((1 + 1))"; cat > pasted');
    await expect(terminal.screen).toContainText('paste 2');
    await page.keyboard.press('Control+v');
    await expect(terminal.screen).toContainText('ééé');
    await page.keyboard.press('Control+d');
    expect((await terminal.run('wc -c < pasted')).output).toBe('99000');
  });

  await test.step('output far beyond the flow-control window keeps coming', async () => {
    expect((await terminal.run('seq 400000')).output).toMatch(/399999\s+400000$/);
  });
});

test('the terminal says why it closed, and finds its way back', async ({ page, api, terminal }) => {
  const { VpcId, InstanceId } = terminal;
  await terminal.type('exit');
  await expect(terminal.region.getByRole('alert')).toContainText('The shell has exited');
  await page.keyboard.press('Shift+Tab');
  await expect(button(page, 'Reconnect')).toBeFocused();
  await page.keyboard.press('Enter');
  await terminal.expectConnected();

  await api(setPower, { VpcId, InstanceIds: [InstanceId], Power: 'off' });
  await expect(terminal.region.getByRole('alert')).toContainText('The system is stopped', BOOT);
  await api(setPower, { VpcId, InstanceIds: [InstanceId], Power: 'on' });
  await terminal.expectConnected();
  expect((await terminal.run('hostname -s')).output).toBe('alpha');

  await test.step('a new limit holds in the open window', async () => {
    await expect(terminal.region).toContainText('Ctrl V pastes');
    const Console = { Protocol: 'SSH', Username: 'root', DisablePaste: true } as const;
    await api(saveCredentials, { VpcId, InstanceId, Console });
    await expect(terminal.region).not.toContainText('Ctrl V pastes');
    await terminal.expectConnected();
    await page.evaluate("navigator.clipboard.writeText('smuggled')");
    await terminal.region.getByRole('textbox').focus();
    await page.keyboard.press('Control+v');
    await expect(page.getByText('Pasting is turned off for this system')).toBeVisible();
  });

  await test.step('it does not read Connected once the Admin Box stops', async () => {
    const { Systems } = await api(getRange, { vpcId: VpcId });
    const InstanceIds = [Systems.find(({ AdminBox }) => AdminBox)!.InstanceId];
    await api(setPower, { VpcId, InstanceIds, Power: 'off' });
    await expect(terminal.region.getByRole('alert')).toContainText('The Admin Box is off');
    await expect(terminal.region.getByRole('status')).not.toContainText('Connected');
  });
});
