import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { DefaultQueryExecutor } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { documentsOf } from '../../test/support/documents.ts';
import { anEvent } from '../../test/support/events.ts';
import { listsOf } from '../../test/support/lists.ts';
import { blankRange } from '../../test/support/ranges.ts';
import { useTestServer } from '../../test/support/server.ts';
import { anEventWithRanges } from '../../test/support/team-ranges.ts';
import { snapshotOf, templateOf } from '../../test/support/templates.ts';
import type { Endpoint } from '../contract/endpoint.ts';
import { createScenario } from '../contract/exercises/scenarios/endpoints.ts';
import { addPermissions } from '../contract/people/users/permissions.ts';
import { saveApp } from '../contract/ranges/apps/endpoints.ts';

const server = useTestServer();

/** Counts each request's own queries, and none of the background's. */
function countQueries() {
  const current = new AsyncLocalStorage<{ queries: number }>();
  let last = { queries: 0 };
  const onRequest = () => current.enterWith((last = { queries: 0 }));
  subscribe('http.server.request.start', onRequest);

  const { prototype } = DefaultQueryExecutor;
  const execute = Reflect.get(prototype, 'executeQuery');
  const spy = vi.spyOn(prototype, 'executeQuery').mockImplementation(function (this: any, ...args) {
    const request = current.getStore();
    if (request) request.queries += 1;
    return execute.apply(this, args);
  });
  onTestFinished(() => {
    spy.mockRestore();
    unsubscribe('http.server.request.start', onRequest);
    current.disable();
  });
  return () => last;
}

test("no list's number of queries grows with its rows", async () => {
  const operator = await server.addUser({ isManager: true, isOperator: true });
  const { call, organisationId } = operator;
  const event = await anEventWithRanges(server, { manager: operator });
  const range = await blankRange(call);
  const { VpcId: vpcId } = range;
  const { userId } = await server.addUser({ organisationId });

  let teams = 0;
  async function addOneOfEverything() {
    const name = `Number 7${(teams += 1)}`;
    const player = await event.addTeam(name);
    await event.act('launch', player.teamId);
    await player.submit('flag{foothold}');
    await player.submit('wrong 7');
    await (await anEvent(server, { manager: operator })).addPlayer(undefined, operator);
    await server.addUser({ isManager: true });
    await call(createScenario, { name });

    const other = await blankRange(call, { Name: name });
    await other.add();
    await templateOf(call, other.VpcId, { name });
    await call(addPermissions, { vpcId: other.VpcId, userIds: [userId], permission: 'view' });

    await snapshotOf(call, vpcId, await range.add({ Name: name }));
    await call(addPermissions, { vpcId, userIds: [player.userId], permission: 'view' });
    await call(saveApp, { VpcId: vpcId, AppName: name, Url: 'http://10.10.0.9' });
    await documentsOf(call, { vpcId }).upload(name);
    await event.reach(...Array.from({ length: teams }, () => 'Ready' as const));
  }

  const lastRequest = countQueries();

  /** With nothing remembered. The background may load a contest before the call does, so it is the most of a few. */
  async function count(endpoint: Endpoint, input: any) {
    const counts = [];
    while (counts.length < 3) {
      server.services.authenticator.accessChanged([]);
      server.services.contests.invalidate(event.eventId);
      await call(endpoint, input);
      counts.push(lastRequest().queries);
    }
    return Math.max(...counts);
  }

  async function countAll() {
    const counts: Record<string, number> = {};
    for (const [name, { endpoint, input }] of Object.entries(listsOf({ vpcId, userId, ...event })))
      counts[name] = await count(endpoint, input);
    return counts;
  }

  await addOneOfEverything();
  const few = await countAll();
  expect(Math.min(...Object.values(few))).toBeGreaterThan(0);
  for (let more = 0; more < 3; more += 1) await addOneOfEverything();
  expect(await countAll()).toEqual(few);
});
