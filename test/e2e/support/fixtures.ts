import { expect, request } from '@playwright/test';
import { type Client, createClient } from '../../../src/contract/client.ts';
import { toRequest } from '../../../src/contract/endpoint.ts';
import { getEvent, listOwnEvents } from '../../../src/contract/exercises/events/endpoints.ts';
import { deleteTeam } from '../../../src/contract/exercises/events/teams.ts';
import { signIn } from '../../../src/contract/people/auth/endpoints.ts';
import { deleteRange, listRanges } from '../../../src/contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../../../src/contract/ranges/lifecycle/entities.ts';
import { OPERATOR } from '../../support/installation.ts';
import { blankRange, finished } from '../../support/ranges.ts';
import { test as base } from './base.ts';

interface Fixtures {
  /** The operator's client, to arrange and to check what the browser did. */
  api: Client;
  /** A running range, with a light system for each name. */
  launch: (name: string, systemNames?: string[]) => Promise<Range>;
  checkedAndTidied: void;
}

/** For `test.use`. Otherwise the browser starts signed in as the operator. */
export const signedOut = { storageState: { cookies: [], origins: [] } };

async function cookiesOfOperator(baseURL: string) {
  const client = await request.newContext({ baseURL });
  const { url, body } = toRequest(signIn, OPERATOR);
  await client.post(url, { data: body, failOnStatusCode: true });
  const state = await client.storageState();
  await client.dispose();
  return state;
}

/** Someone who is in an event and has no range is sent to their events, where other tests expect the range list. */
async function leaveEvents(api: Client) {
  for (const { EventId: eventId } of (await api(listOwnEvents, {})).Events)
    await api(deleteTeam, { eventId, teamId: (await api(getEvent, { eventId })).TeamId });
}

export const test = base.extend<Fixtures>({
  baseURL: ({}, use) => use(process.env.E2E_URL),

  api: ({ baseURL }, use) => use(createClient({ baseUrl: baseURL, token: process.env.E2E_TOKEN })),

  storageState: async ({ baseURL }, use) => use(await cookiesOfOperator(baseURL!)),

  launch: ({ api }, use) =>
    use(async (name, systemNames = []) => {
      const range = await blankRange(api, { Name: name });
      for (const Name of systemNames) await range.add({ Name });
      return range.read();
    }),

  // Every test fails on an uncaught error in a page, and leaves the operator with no range and in no event.
  checkedAndTidied: [
    async ({ api, context }, use) => {
      const errors: string[] = [];
      context.on('weberror', (error) => errors.push(String(error.error().stack)));
      await use();
      await leaveEvents(api);
      const { labs } = await api(listRanges, { pageSize: 200 });
      await Promise.all(labs.map(({ vpcId }) => finished(api, api(deleteRange, { vpcId }))));
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});
