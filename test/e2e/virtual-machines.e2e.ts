import { expect, type Page } from '@playwright/test';
import { EMULATION_NOTICE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import { openRange } from '../support/ranges.ts';
import { KEYS, tinyDisk, tinyIso } from '../support/tiny-guest.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, button, expectState, field, link, systemRow } from './support/steps.ts';

const diskFile = (buffer: Buffer) => ({ name: 'Painter.img', mimeType: 'application/octet-stream', buffer });

async function beginSystem(page: Page, vpcId: string, name: string) {
  await page.goto(`/labs/${vpcId}/addsystem`);
  await field(page, 'Name').fill(name);
}

async function launchChosen(page: Page) {
  await button(page, 'Next').click();
  await page.getByRole('radio', { name: /^small/ }).check();
  await button(page, 'Next').click();
  await button(page, 'Launch').click();
}

/** The colour in the middle of the screen, by name. */
const colourOf = (window: Page) =>
  window.evaluate(() => {
    const canvas = document.querySelector('canvas');
    if (!canvas?.width) return 'nothing';
    const pixel = canvas.getContext('2d')!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    const lit = ['red', 'green', 'blue'].filter((_name, index) => pixel[index]! > 128);
    return lit.length === 3 ? 'white' : lit.join();
  });

async function openScreen(page: Page, name: string) {
  const opened = page.waitForEvent('popup');
  await button(systemRow(page, name), 'Screen').click();
  const window = await opened;
  await expect.poll(() => colourOf(window).catch(String), BOOT).toBe('white');
  return {
    window,
    paint: async (colour: keyof typeof KEYS) => {
      // The first picture can arrive before the screen has the keyboard.
      await window.locator('canvas').click();
      await window.keyboard.press(KEYS[colour]);
      await expect.poll(() => colourOf(window)).toBe(colour);
    },
  };
}

test('a disk is imported and typed on, and another is installed from an ISO', async ({
  page,
  api,
  launch,
}, info) => {
  const { VpcId } = await launch('Machines');
  const range = await openRange(api, VpcId);
  const dialog = page.getByRole('dialog');
  const file = dialog.locator('input[type=file]');

  await test.step("import, after the host's refusal", async () => {
    await beginSystem(page, VpcId, 'painter');
    await button(page, 'Import an image').click();
    await file.setInputFiles(diskFile(Buffer.from('QFI\xFB', 'latin1')));
    await button(dialog, 'Import').click();
    await expect(dialog).toContainText('it has only 4 bytes', BOOT);
    await expectAccessible(page);

    await file.setInputFiles(diskFile(tinyDisk()));
    await field(dialog, 'Disk').selectOption('virtio');
    await button(dialog, 'Import').click();
    await expect(page.getByRole('radio', { name: /^Painter Virtual machine/ })).toBeChecked(BOOT);
    await expectAccessible(page);
    await launchChosen(page);
  });

  await test.step('type on a machine that answers on no port, and so is still launching', async () => {
    const { window, paint } = await openScreen(page, 'painter');
    await paint('red');
    await paint('green');
    await expectAccessible(window);
    await button(window, 'Ctrl-Alt-Del').click();
    await expect.poll(() => colourOf(window), BOOT).toBe('white');
    await window.close();

    const painter = (await range.read()).Systems.find(({ Name }) => Name === 'painter')!;
    expect(painter.EC2State).toBe('pending');
    await expectAccessible(page);
    await link(page, 'painter').click();
    await expect(page.getByText('Virtual machine', { exact: true })).toBeVisible();
    await expect(page.getByRole('note').filter({ hasText: EMULATION_NOTICE })).toHaveCount(
      painter.Emulated ? 1 : 0,
    );
    await expect(page.getByRole('checkbox')).toHaveAccessibleName('Attacker system');
    await expectAccessible(page);
  });

  await test.step('install from an ISO, and save that as an image', async () => {
    await beginSystem(page, VpcId, 'blank');
    await button(page, 'Import an image').click();
    await file.setInputFiles(await tinyIso(info.outputDir));
    await expect(field(dialog, 'Contents')).toHaveValue('iso');
    await button(dialog, 'Import').click();
    await expect(page.getByRole('radio', { name: /^Installer/ })).toBeChecked(BOOT);
    await launchChosen(page);

    const { window, paint } = await openScreen(page, 'blank');
    await paint('blue');
    await window.close();
    await expectState(systemRow(page, 'blank'), 'running');
    await link(page, 'blank').click();
    await link(page, 'Image').click();
    await field(page, 'Image name').fill('Installed');
    await button(page, 'Create image').click();
    await expect(page.getByText('Templating system')).toBeVisible();
  });

  await test.step('the image boots what was installed', async () => {
    await beginSystem(page, VpcId, 'copy');
    await page.getByRole('radio', { name: 'Installed Virtual machine · A custom image' }).check(BOOT);
    await launchChosen(page);
    await (await openScreen(page, 'copy')).paint('red');
  });
});
