import { expect, type Locator, type Page } from '@playwright/test';

/** For whatever waits on a machine. */
export const BOOT = { timeout: 120_000 };

type Scope = Page | Locator;

export const button = (scope: Scope, name: string) => scope.getByRole('button', { name, exact: true });

export const link = (scope: Scope, name: string) => scope.getByRole('link', { name, exact: true });

export const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });

export const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true });

export async function signIn(page: Page, { email, password }: { email: string; password: string }) {
  await field(page, 'Email').fill(email);
  await field(page, 'Password').fill(password);
  await button(page, 'Sign in').click();
}

/** Types a value that the form should refuse, tries to go on, and expects the message at the field. */
export async function expectRefused(input: Locator, value: string, message: string) {
  await input.fill(value);
  await input.press('Enter');
  // The form moves the focus to its first fault in the next frame, which must not catch the next step typing.
  await input.evaluate(() => new Promise(requestAnimationFrame));
  await expect(input).toHaveAccessibleDescription(new RegExp(message.replaceAll(/[.()*+?[\]]/g, '\\$&')));
}

export async function expectDisabledBecause(control: Locator, reason: string) {
  await expect(control).toBeDisabled();
  await control.hover();
  await expect(control.page().getByRole('tooltip', { name: reason })).toBeVisible();
}

/** Answers the open confirmation, typing the name if it asks for one. */
export async function confirm(page: Page, label: string, name?: string) {
  const dialog = page.getByRole('dialog');
  if (name) await dialog.getByRole('textbox').fill(name);
  await button(dialog, label).click();
  await expect(dialog).toBeHidden();
}

export const rangeTile = (page: Page, name: string) => page.getByRole('article', { name, exact: true });

export const systemRow = (page: Page, name: string) =>
  page
    .getByRole('table', { name: 'Systems' })
    .getByRole('row')
    .filter({ has: link(page, name) });

/** Waits for a system's row or a range's tile to show a state. */
export const expectState = (scope: Locator, state: string) =>
  expect(scope.getByText(state, { exact: true })).toBeVisible(BOOT);

export const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();

/** Presses a form's main button and expects the server to accept its call. Resolves to what was sent. */
export async function submitAndRead(form: Locator, { path }: { path: string }) {
  const replied = form
    .page()
    .waitForResponse(
      (reply) => reply.request().method() === 'POST' && new URL(reply.url()).pathname === `/api/${path}`,
    );
  await form.locator('[type=submit]').click();
  const reply = await replied;
  expect(reply.status(), reply.ok() ? path : await reply.text()).toBe(200);
  await expect(form.locator('[type=submit][data-loading]')).toBeHidden();
  const isJson = reply.request().headers()['content-type'] === 'application/json';
  return isJson ? (reply.request().postDataJSON() as unknown) : undefined;
}
