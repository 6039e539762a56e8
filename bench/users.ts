// The users page with 10,000 users, beside the same page with 25. Run `npm run build`, then `npx tsx bench/users.ts`.
import { rm } from 'node:fs/promises';
import { cpus, loadavg } from 'node:os';
import { chromium } from '@playwright/test';
import { pino } from 'pino';
import playwright from '../playwright.config.ts';
import { createClient } from '../src/contract/client.ts';
import { toRequest } from '../src/contract/endpoint.ts';
import { signIn } from '../src/contract/people/auth/endpoints.ts';
import { inviteUsers, listUsers } from '../src/contract/people/users/endpoints.ts';
import { insertAccounts } from '../src/server/people/auth/accounts.ts';
import { readConfig } from '../src/server/platform/config.ts';
import { startServer } from '../src/server/server.ts';
import { OPERATOR } from '../test/support/installation.ts';
import { freePort, scratchFolder } from '../test/support/scratch.ts';
import { startSmtp } from '../test/support/smtp.ts';

const SIZES = [25, 10_000];
const CLASS_SIZE = 200;

const data = await scratchFolder('bench-users');
const settings = { adminEmail: OPERATOR.email, adminPassword: OPERATOR.password, egress: 'off' };
const config = readConfig({ ...settings, data, port: await freePort() }, {});
const server = await startServer({ config, providers: [], log: pino({ level: 'error' }) });
const browser = await chromium.launch(playwright.use?.launchOptions);

const { token } = await createClient({ baseUrl: config.url })(signIn, OPERATOR);
const call = createClient({ baseUrl: config.url, token });
const page = await browser.newPage({ baseURL: config.url });
await page.request.post(toRequest(signIn, OPERATOR).url, { data: OPERATOR });

/** In milliseconds, after one run to warm up. */
async function median(runs: number, work: () => Promise<unknown>) {
  await work();
  const times = [];
  for (let run = 0; run < runs; run += 1) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(times.toSorted((a, b) => a - b)[Math.floor(runs / 2)]!);
}

let users = 0;
async function growTo(size: number) {
  const { db } = server.services;
  const membership = await db.selectFrom('memberships').select('organisationId').executeTakeFirstOrThrow();
  while (users < size) {
    // Names in no order, so that sorting has work to do.
    const accounts = Array.from({ length: Math.min(1000, size - users) }, () => {
      users += 1;
      return { email: `student${users}@example.test`, name: `Student ${(users * 7919) % 10_007}` };
    });
    await insertAccounts(db, accounts, membership);
  }
}

async function openPage() {
  await page.goto('/users');
  await page.getByRole('table', { name: 'Users' }).getByRole('row').nth(25).waitFor();
}

let classes = 0;
function inviteClass() {
  classes += 1;
  const emails = Array.from({ length: CLASS_SIZE }, (_, seat) => `class${classes}.${seat}@example.test`);
  return call(inviteUsers, { emails });
}

try {
  const results: Record<string, Record<string, number>> = {};
  for (const size of SIZES) {
    await growTo(size);
    const list = (input: object) => () => call(listUsers, { role: 'user', ...input });
    const measured = {
      'API: first page': await median(21, list({})),
      'API: last page': await median(21, list({ page: size / 25 })),
      'API: search': await median(21, list({ search: 'student17@' })),
      'Chromium: load to full table': await median(7, openPage),
    };
    for (const [name, ms] of Object.entries(measured))
      results[name] = { ...results[name], [`${size} users`]: ms };
  }
  results[`API: invite ${CLASS_SIZE}`] = { [`${users} users`]: await median(3, inviteClass) };
  const smtp = await startSmtp();
  Object.assign(config, { smtpUrl: smtp.url });
  const mailed = await median(3, inviteClass).finally(smtp.stop);
  results[`API: invite ${CLASS_SIZE}, and mail them`] = { [`${users} users`]: mailed };

  console.log(
    `Median ms. Embedded database, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`,
  );
  console.table(results);
} finally {
  await browser.close();
  await server.stop();
  await rm(data, { recursive: true });
}
