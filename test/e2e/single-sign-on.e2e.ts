import { expect, type Page } from '@playwright/test';
import { startIdentityProvider } from '../support/identity-provider.ts';
import { OPERATOR } from '../support/installation.ts';
import { startParentPlatform } from '../support/parent-platform.ts';
import { expectAccessible } from './support/accessibility.ts';
import { openSettings, signOut, startWithOperator } from './support/accounts.ts';
import { test } from './support/base.ts';
import { button, field, heading, link, signIn } from './support/steps.ts';

let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
/** With this set, a cookie counts only if the sign-in has carried the browser's key to the provider and back. */
const appsUrl = 'http://*.apps.example.test';

let server: Awaited<ReturnType<typeof startWithOperator>>;

test.beforeEach(async () => {
  provider = await startIdentityProvider();
  provider.people
    .set('operator', { email: OPERATOR.email, email_verified: true })
    .set('grace', {
      email: 'grace@example.test',
      email_verified: true,
      name: 'Grace Hopper',
      groups: ['trainers'],
    })
    .set('alan', { email: 'alan@example.test', email_verified: true, name: 'Alan Turing' });
});

test.afterEach(async () => {
  await server.stop();
  provider.stop();
});

async function atProvider(page: Page, username: string) {
  await field(page, 'Username').fill(username);
  await button(page, 'Continue').click();
}

test('OpenID Connect works beside passwords, for those who have an account', async ({ page, context }) => {
  server = await startWithOperator({ ...provider.settings, oidcName: 'Campus', appsUrl });
  await page.goto(`${server.url}/launch/new`);
  await link(page, 'Continue with Campus').click();
  await atProvider(page, 'alan');
  await expect(page.getByRole('alert')).toHaveText('You have no account here. Ask a manager to add you.');
  await expectAccessible(page);

  await context.clearCookies();
  await link(page, 'Continue with Campus').click();
  await atProvider(page, 'operator');
  await expect(heading(page, 'Blank Range')).toBeVisible();

  await signOut(page);
  await signIn(page, OPERATOR);
  await expect(heading(page, 'Ranges')).toBeVisible();
});

test('under a parent platform a student is lost until a manager finds and adds him', async ({
  page,
  browser,
}) => {
  const parent = await startParentPlatform();
  const knowledgeBaseUrl = 'https://help.example.test/ranges';
  parent.users.push({ id: '1', userName: 'alan@example.test', displayName: 'Alan Turing' });
  server = await startWithOperator({ ...provider.settings, ...parent.settings, knowledgeBaseUrl, appsUrl });

  const student = await (await browser.newContext()).newPage();
  await student.goto(server.url);
  await atProvider(student, 'alan');
  await expect(heading(student, 'Oops, you look lost')).toBeVisible();
  await expect(link(student, 'Back to Academy')).toHaveAttribute('href', parent.settings.parentUrl);
  await expectAccessible(student);

  await page.goto(`${server.url}/users/add-users`);
  await atProvider(page, 'grace');
  await page.getByRole('combobox', { name: 'Users' }).fill('Tur');
  await page.getByRole('option', { name: /Alan Turing/ }).click();
  await page.keyboard.press('Escape');
  await page.locator('button[type=submit]').click();
  await expect(page.getByRole('table', { name: 'Users' })).toContainText('alan@example.test');

  await link(student, 'Try again').click();
  await openSettings(student);
  await expect(student.getByRole('region', { name: 'Profile' })).toContainText('Alan Turing');
  await expect(link(student, 'Back to Academy')).toBeVisible();
  await expect(link(student, 'Knowledge Base')).toHaveAttribute('href', knowledgeBaseUrl);
  await expect(heading(student, 'Security Settings')).toHaveCount(0);
  for (const name of ['Edit name', 'Sign Out']) await expect(button(student, name)).toHaveCount(0);

  // A sign-in that ends goes round by the provider, which still knows him, and back to the same page.
  await student.context().clearCookies({ name: /^tiltyard_/ });
  const cameBack = student.waitForResponse(/sso\/callback/);
  await button(student, 'New API key').click();
  await field(student, 'Name').fill('Too late');
  await button(student, 'Create key').click();
  expect((await cameBack).headers().location).toBe(`${server.url}/settings`);
  await expect(student.getByText('No API keys yet')).toBeVisible();
  await student.context().close();
  parent.stop();
});
