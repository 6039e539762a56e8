import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { saveCredentials } from '../../src/contract/ranges/systems/settings.ts';
import { blankRange, finished } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/fixtures.ts';
import { BOOT, button, expectDisabledBecause, expectState, field, systemRow } from './support/steps.ts';
import { terminalOn } from './support/terminal.ts';

/** With an empty cache the image is built first. */
const BUILD_MS = 600_000;

type Entry = NonNullable<InputOf<typeof saveCredentials>['Console']>;

async function launchDesktop(api: Client) {
  const range = await blankRange(api, { Name: 'Desks' });
  const adding = range.beginAdding({ Name: 'desk', ImageId: 'desktop', Type: 'medium' });
  const { InstanceId } = await finished(api, adding, BUILD_MS);
  const ids = { VpcId: range.VpcId, InstanceId };
  const run = async (command: string) => (await range.exec(InstanceId, command)).Stdout.trim();
  return {
    ...ids,
    run,
    prints: (command: string) => expect.poll(() => run(command), BOOT),
    use: (Protocol: Entry['Protocol'], rest: Partial<Entry> = {}) =>
      api(saveCredentials, { ...ids, Console: { Protocol, Username: 'user', Password: '', ...rest } }),
  };
}

type Desk = Awaited<ReturnType<typeof launchDesktop>>;

const expectConnected = (page: Page) => expectState(page.getByRole('main').getByRole('status'), 'Connected');
const screenOf = (page: Page) => page.getByRole('application', { name: 'Screen' }).locator('canvas');

/** Each session opens with a terminal, which has the keyboard once it is clicked. */
async function typeLine(page: Page, line: string) {
  await screenOf(page).click({ position: { x: 300, y: 300 } });
  await page.keyboard.type(`${line}\n`);
}

/** The terminal's background, away from the pointer, which tells that the session is up and that its picture arrives. */
async function expectTerminalDrawn(page: Page) {
  await expectConnected(page);
  const pixel = `document.querySelector('[role=application] canvas')?.getContext('2d').getImageData(500, 400, 1, 1).data`;
  const isInk = async () => {
    const [red, , blue] = await page.evaluate<number[]>(`[...(${pixel} ?? [])]`);
    return red! > 5 && red! < 20 && blue! < 24;
  };
  await expect.poll(isInk, BOOT).toBe(true);
}

async function sendToClipboard(page: Page, text: string) {
  await button(page, 'Clipboard').click();
  await field(page, 'Text').fill(text);
  await button(page, 'Send to desktop').click();
}

async function expectClipboard(page: Page, text: string) {
  await button(page, 'Clipboard').click();
  await expect(field(page, 'Text')).toHaveValue(text);
  await button(page, 'Clipboard').click();
}

async function useDesktop(page: Page, desk: Desk, display: string) {
  const x = `DISPLAY=${display} timeout 5`;
  const copyInside = (text: string) =>
    desk.run(`printf ${text} | DISPLAY=${display} xclip -sel clip >/dev/null 2>&1`);
  const pasteInside = `${x} xclip -o -sel clip`;

  await expectTerminalDrawn(page);
  await typeLine(page, 'echo "Typed on $DISPLAY: $((6 * 7))" >~/typed');
  await desk.prints('cat typed').toMatch(new RegExp(`^Typed on ${display}(\\.0)?: 42$`));

  await sendToClipboard(page, `in é ${display}`);
  await desk.prints(pasteInside).toBe(`in é ${display}`);
  await copyInside('outé');
  await expectClipboard(page, 'outé');

  await button(page, 'Ctrl-Alt-Del').click();
  await desk.prints('pkill -cx top').toBe('1');

  await page.setViewportSize({ width: 1100, height: 700 });
  await expect(screenOf(page)).toHaveAttribute('width', '1100');
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(screenOf(page)).toHaveAttribute('width', '1280');
  return { copyInside, pasteInside };
}

/** The page is kept from knowing of the limits, so that only the server can hold them. */
async function expectLimitsHeld(
  page: Page,
  desk: Desk,
  protocol: 'RDP' | 'VNC',
  inside: Awaited<ReturnType<typeof useDesktop>>,
) {
  async function reopenWith(limit: Partial<Entry>) {
    await desk.use(protocol, limit);
    await page.reload();
    await expectTerminalDrawn(page);
  }
  /** Typing comes after the clipboard on one connection, so what was going to arrive has. */
  async function roundTrip(word: string) {
    await typeLine(page, `echo ${word} >~/typed`);
    await desk.prints('cat typed').toBe(word);
  }
  await page.route('**/api/lab/getdetails', async (route) => {
    const body = await (await route.fetch()).text();
    await route.fulfill({
      contentType: 'application/json',
      body: body.replaceAll(/("Disable\w+"):true/g, '$1:false'),
    });
  });

  await reopenWith({ DisableCopy: true });
  await sendToClipboard(page, 'allowed');
  await desk.prints(inside.pasteInside).toBe('allowed');
  await inside.copyInside('secret');
  await roundTrip('one');
  await expectClipboard(page, 'allowed');

  await reopenWith({ DisablePaste: true });
  await inside.copyInside('open');
  await expectClipboard(page, 'open');
  await sendToClipboard(page, 'smuggled');
  await roundTrip('two');
  expect(await desk.run(inside.pasteInside.replace('timeout 5', 'timeout 1'))).not.toContain('smuggled');
  await page.unrouteAll({ behavior: 'ignoreErrors' });
}

async function moveFiles(page: Page, desk: Desk, name: string) {
  const buffer = randomBytes(700_000);
  await button(page, 'Files').click();
  const dialog = page.getByRole('dialog', { name: 'Files on desk' });
  await expect(field(dialog, 'Folder')).toHaveValue('/home/user');
  const upload = () =>
    dialog.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer });
  await upload();
  await expect(button(dialog, `Download ${name}`)).toBeVisible();
  expect(await desk.run(`sha256sum <'${name}'`)).toContain(createHash('sha256').update(buffer).digest('hex'));

  await desk.run(`echo and more >>'${name}'`);
  const downloading = page.waitForEvent('download');
  await button(dialog, `Download ${name}`).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe(name);
  expect(
    (await readFile(await download.path())).equals(Buffer.concat([buffer, Buffer.from('and more\n')])),
  ).toBe(true);
  return { dialog, upload };
}

test('a desktop over RDP and VNC, its files, its limits and its cached logons', async ({
  api,
  page: rangePage,
}) => {
  test.setTimeout(BUILD_MS + 300_000);
  const desk = await launchDesktop(api);
  await rangePage.goto(`/labs/${desk.VpcId}`);
  const opened = rangePage.waitForEvent('popup');
  await button(systemRow(rangePage, 'desk'), 'Connect via RDP').click();
  const page = await opened;

  for (const [protocol, display] of [
    ['RDP', ':10'],
    ['VNC', ':1'],
  ] as const) {
    await test.step(protocol, async () => {
      await desk.use(protocol);
      await page.reload();
      const inside = await useDesktop(page, desk, display);
      await moveFiles(page, desk, `${protocol} résumé.bin`);
      await expectLimitsHeld(page, desk, protocol, inside);

      await desk.use(protocol, { Password: 'not-this' });
      await expect(page.getByRole('alert')).toContainText(/The system refused the (VNC )?password/, BOOT);
      await desk.use(protocol, { Port: 4444 });
      await button(page, 'Reconnect').click();
      await expect(page.getByRole('alert')).toContainText('Nothing listens on port 4444');
    });
  }

  await test.step('full screen, the way out by keyboard, and coming back after the desktop dies', async () => {
    await desk.use('VNC');
    await page.reload();
    await expectTerminalDrawn(page);
    await expectAccessible(page);
    await screenOf(page).click();
    await page.keyboard.press('Control+Alt+Shift');
    await expect(button(page, 'Ctrl-Alt-Del')).toBeFocused();
    await button(page, 'Full screen').click();
    await button(page, 'Leave full screen').click();

    await desk.run('pkill Xtigervnc');
    await expectState(page.getByRole('main').getByRole('status'), 'Reconnecting');
    await expectTerminalDrawn(page);
  });

  await test.step('files beside a terminal', async () => {
    await desk.use('SSH');
    await expect(terminalOn(page).region).toBeVisible();
    const { dialog, upload } = await moveFiles(page, desk, 'notes.bin');
    await upload();
    await button(page.getByRole('dialog', { name: 'Replace what is there?' }), 'Replace').click();
    await desk.prints('stat -c %s notes.bin').toBe('700000');
    await field(dialog, 'Folder').fill('/root');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText("The system denies the console's user access to /root");
    await expectAccessible(page);
    await button(dialog, 'Close').click();

    await desk.use('SSH', { DisableFT: true });
    await page.reload();
    await expectDisabledBecause(button(page, 'Files'), 'File transfer is turned off for this system');
    await page.close();
  });

  await test.step('Cache Creds', async () => {
    await desk.run('sudo useradd -m ada && echo ada:Lovelace-1 | sudo chpasswd');
    const ada = { Username: 'ada', Password: 'Lovelace-1' };
    await api(saveCredentials, {
      VpcId: desk.VpcId,
      InstanceId: desk.InstanceId,
      Cached: [
        { Protocol: 'RDP', ...ada },
        { Protocol: 'SSH', ...ada },
        { Protocol: 'VNC', Username: 'user' },
        { Protocol: 'SSH', Username: 'ada', Password: 'Babbage-1' },
      ],
    });
    await button(rangePage, 'Cache Creds').click();
    const rows = rangePage.getByRole('table', { name: 'Logons' }).getByRole('row');
    await expect(rows).toContainText(
      [/RDP.*Signed in/, /SSH.*Signed in/, /VNC.*Signed in/, /Failed.*refused the password for ada/],
      BOOT,
    );
    await expectAccessible(rangePage);
    await desk.prints('pgrep -cu ada jwm').toBe('1');
    expect(await desk.run('last ada')).toMatch(/^ada +pts/);
  });
});
