import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, type Page } from '@playwright/test';
import { TOTP } from 'otpauth';
import { createClient } from '../../src/contract/client.ts';
import { getUserInfo } from '../../src/contract/people/auth/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { OPERATOR } from '../support/installation.ts';
import { startSmtp } from '../support/smtp.ts';
import { expectAccessible } from './support/accessibility.ts';
import { choosePassword, openSettings, signOut, startWithOperator } from './support/accounts.ts';
import { test as base } from './support/base.ts';
import { button, confirm, expectRefused, field, heading, signIn } from './support/steps.ts';

interface Servers {
  smtp: Awaited<ReturnType<typeof startSmtp>>;
  server: Awaited<ReturnType<typeof startWithOperator>>;
}

const test = base.extend<object, Servers>({
  smtp: [
    async ({}, use) => {
      const smtp = await startSmtp();
      await use(smtp);
      await smtp.stop();
    },
    { scope: 'worker' },
  ],
  server: [
    async ({ smtp }, use) => {
      const server = await startWithOperator({
        smtpUrl: smtp.url,
        signUp: 'on',
        termsUrl: 'https://terms.example',
      });
      await use(server);
      await server.stop();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ server }, use) => use(server.url),
});

async function enterCode(page: Page, label: string, code: string) {
  await field(page, label).fill(code);
  await field(page, label).press('Enter');
}

test('a manager is shown the password of an invite that the mail server refuses', async ({ page, smtp }) => {
  smtp.refusals.set('gone@example.test', [550]);
  await page.goto('/users/add-users');
  await signIn(page, OPERATOR);
  await field(page, 'Email addresses').fill('fine@example.test, gone@example.test');
  await button(page, 'Invite 2 users').click();
  await expect(page.getByText('1 invite was not sent')).toBeVisible();
  const rows = page.getByRole('table', { name: 'Temporary passwords' }).getByRole('row');
  await expect(rows).toHaveText([/Why no mail was sent/, /^gone@example.test.*550 Refused/]);
  await expectAccessible(page);
});

test('a newcomer signs up, chooses a password, resets it by mail, and deletes the account', async ({
  page,
  smtp,
}) => {
  const email = 'ada@example.test';
  await page.goto('/settings');
  await button(page, 'Sign up').click();
  await field(page, 'Name').fill('Ada Byron');
  await field(page, 'Email').fill(email);
  await button(page, 'Create account').click();
  await expect(page.getByText('You must agree to the terms of service and privacy policy.')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('checkbox').check();
  await button(page, 'Create account').click();
  await expect(page.getByText('Invite email sent!')).toBeVisible();

  await signIn(page, { email, password: await smtp.read(email, 'Temporary password') });
  await field(page, 'New password').fill('First-choice-1');
  await expectRefused(field(page, 'Repeat password'), 'First-choice-2', 'Passwords must match');
  await choosePassword(page, 'First-choice-1', 'Set password');
  await expect(page.getByRole('region', { name: 'Profile' })).toContainText('Community');
  await signOut(page);

  await button(page, 'Forgot your password?').click();
  await expect(heading(page, 'Reset your password')).toBeVisible();
  await field(page, 'Email').fill(email);
  await button(page, 'Send code').click();
  await field(page, 'Reset code').fill('0');
  await choosePassword(page, 'Second-choice-2', 'Reset password');
  await expect(field(page, 'Reset code')).toHaveAccessibleDescription('That code is wrong, used or expired.');
  await expectAccessible(page);
  await enterCode(page, 'Reset code', await smtp.read(email, 'Reset code'));
  await expect(page.getByText('Your password is reset.')).toBeVisible();
  await signIn(page, { email, password: 'Second-choice-2' });

  await openSettings(page);
  await button(page, 'Delete My Account').click();
  await expect(page.getByRole('dialog')).toContainText('the organisation is deleted with your account');
  await confirm(page, 'Delete My Account', email);
  await signIn(page, { email, password: 'Second-choice-2' });
  await expect(field(page, 'Password')).toHaveAccessibleDescription('Incorrect email or password.');
});

test('an operator turns MFA on, signs in with it, loses it, and recovers from the command line', async ({
  page,
  server,
}) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/settings');
  await signIn(page, OPERATOR);
  await button(page, 'Enable MFA').click();
  await button(dialog, 'Cancel').click();
  await expect(button(page, 'Enable MFA')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('img', { name: 'QR code' })).toBeVisible();
  const app = new TOTP({ secret: await dialog.getByRole('button', { name: /^[A-Z2-7]{32}$/ }).innerText() });
  await expectRefused(field(page, 'Code'), app.generate({ timestamp: 0 }), 'Incorrect token value.');
  await expectAccessible(page);
  await enterCode(page, 'Code', app.generate());
  await expect(dialog.getByRole('listitem')).toHaveCount(10);
  const recoveryCode = await dialog.getByRole('listitem').first().innerText();
  await confirm(page, 'I have saved them');
  await signOut(page);

  await signIn(page, OPERATOR);
  await expectRefused(field(page, 'Code'), '12345', 'Incorrect code format');
  await enterCode(page, 'Code', app.generate({ timestamp: Date.now() + 30_000 }).replace(/^.../, '$& '));
  await signOut(page);

  await page.goto('/signin?step=totp');
  await enterCode(page, 'Code', '123456');
  await expect(page.getByRole('alert')).toHaveText('Your sign-in has expired. Sign in again.');
  await signIn(page, OPERATOR);
  await button(page, 'Use a recovery code').click();
  await enterCode(page, 'Recovery code', recoveryCode);
  await openSettings(page);
  await expect(page.getByText('Recovery codes left: 9.')).toBeVisible();
  await signOut(page);

  // The server is running, and holds the embedded database's lock.
  const command = [packagePath('bin/tiltyard.js'), 'recover', '--data', server.data, '--url', server.url];
  const { stdout } = await promisify(execFile)(process.execPath, command);
  await page.goto(/http\S+/.exec(stdout)![0]);
  await expect(field(page, 'Account')).toHaveText(OPERATOR.email);
  await choosePassword(page, OPERATOR.password, 'Recover account');
  await openSettings(page);
  await expect(button(page, 'Enable MFA')).toBeVisible();
});

test('settings change the name and password, and make and revoke an API key', async ({
  page,
  request,
  server,
}) => {
  const dialog = page.getByRole('dialog');
  await request.post('/api/auth/signin', { data: OPERATOR });
  await page.goto('/settings');
  await signIn(page, OPERATOR);
  await button(page, 'Edit name').click();
  await confirm(page, 'Save', 'Grace Hopper');
  await expect(page.getByRole('link', { name: /^Grace Hopper/ })).toBeVisible();
  await expect(button(page, 'Delete My Account')).toHaveCount(0);

  await button(page, 'New API key').click();
  await field(page, 'Name').fill('Nightly');
  await button(page, 'Create key').click();
  const token = await dialog.getByRole('button', { name: /^tyk_/ }).innerText();
  await confirm(page, 'Done');
  const script = createClient({ baseUrl: server.url, token });
  expect((await script(getUserInfo, {})).Profile.Name).toBe('Grace Hopper');
  await expectAccessible(page);
  await button(page, 'Revoke Nightly').click();
  await confirm(page, 'Revoke');
  await expect(script(getUserInfo, {})).rejects.toThrow('Sign in to continue');

  const signIns = page.getByRole('table', { name: 'Active sign-ins' }).locator('tbody tr');
  await expect(signIns).not.toHaveCount(1);
  await button(page, 'Change password').click();
  await field(page, 'Current password').fill(OPERATOR.password);
  await choosePassword(page, 'Third-choice-3', 'Change password');
  await expect(signIns).toHaveText([/This one/]);
});
