// With a bare address there is no second name for apps, so they share the console's cookies.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { createClient } from '../../src/contract/client.ts';
import { signIn } from '../../src/contract/people/auth/endpoints.ts';
import { connectToApp, saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { OPERATOR } from '../support/installation.ts';
import { blankRange } from '../support/ranges.ts';
import { freePort } from '../support/scratch.ts';
import { startWithOperator } from './support/accounts.ts';
import { test } from './support/base.ts';
import { button, field, heading } from './support/steps.ts';

test("an app on a port of the console's address cannot sign its visitor in to another session", async ({
  page,
  context,
}) => {
  const port = await freePort();
  const server = await startWithOperator({ appsUrl: `http://127.0.0.1:${port}-${port}` });
  const site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>Wiki</h1>'),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  try {
    const { token } = await createClient({ baseUrl: server.url })(signIn, OPERATOR);
    const api = createClient({ baseUrl: server.url, token });
    const { VpcId, add } = await blankRange(api, { Name: 'Office' });
    await add({ Name: 'web', IpAddress: '10.10.0.20' });
    server.provider.listening.set(`${VpcId} 10.10.0.20:80`, (site.address() as AddressInfo).port);
    const { AppId } = await api(saveApp, { VpcId, AppName: 'Wiki', Url: 'http://web/' });

    async function signInAndSeeRanges() {
      await field(page, 'Email').fill(OPERATOR.email);
      await field(page, 'Password').fill(OPERATOR.password);
      await button(page, 'Sign in').click();
      await expect(page.getByText('Office').first()).toBeVisible();
    }
    await page.goto(server.url);
    await signInAndSeeRanges();
    const { name } = (await context.cookies()).find((cookie) => /^tiltyard_\d+$/.test(cookie.name))!;

    const app = await context.newPage();
    await app.goto((await api(connectToApp, { VpcId, AppId })).url);
    await expect(heading(app, 'Wiki')).toBeVisible();
    // A full jar has the same effect, and lets a script set a cookie of that name.
    await context.clearCookies({ name });
    await app.evaluate(`document.cookie = '${name}=${token}; path=/'`);

    await page.reload();
    await expect(heading(page, 'Sign in')).toBeVisible();
    await signInAndSeeRanges();
  } finally {
    site.close().closeAllConnections();
    await server.stop();
  }
});
