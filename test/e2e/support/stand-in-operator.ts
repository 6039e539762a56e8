import { expect } from '@playwright/test';
import { type Client, createClient } from '../../../src/contract/client.ts';
import { toRequest } from '../../../src/contract/endpoint.ts';
import { signIn } from '../../../src/contract/people/auth/endpoints.ts';
import { OPERATOR } from '../../support/installation.ts';
import { startWithOperator } from './accounts.ts';
import { test as base } from './base.ts';

type Server = Awaited<ReturnType<typeof startWithOperator>>;

/** Signed in as the operator of a stand-in server, which a worker's tests share. `api` is the operator's too. */
export const test = base.extend<{ api: Client }, { server: Server }>({
  server: [
    async ({}, use) => {
      const server = await startWithOperator({});
      await use(server);
      await server.stop();
    },
    { scope: 'worker' },
  ],

  baseURL: ({ server }, use) => use(server.url),

  api: [
    async ({ server, context }, use) => {
      const errors: string[] = [];
      context.on('weberror', (error) => errors.push(String(error.error().stack)));
      const { url, body } = toRequest(signIn, OPERATOR);
      await context.request.post(url, { data: body, failOnStatusCode: true });
      const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
      await use(createClient({ baseUrl: server.url, headers: () => ({ cookie }) }));
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});
