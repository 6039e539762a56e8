// Calls every route of the server as every role. Expectations are the files in `expectations/`.
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { toRequest } from '../../src/contract/endpoint.ts';
import { errorStatus } from '../../src/contract/errors.ts';
import type { Route } from '../../src/server/platform/http/routes.ts';
import { features } from '../../src/server/wings.ts';
import { useTestServer } from '../support/server.ts';
import { expectations } from './all.ts';
import { createWorld, type Expectation, type Role, ROLES } from './world.ts';

const server = useTestServer();
const routes = features.flatMap((feature) => feature.routes);

/** `passed`, or the code of the refusal. */
async function attempt({ endpoint, transport }: Route, input: any, token: string | undefined) {
  // An upload's body is its file, so its fields travel as a GET's do.
  const { url, body } = toRequest(transport === 'raw' ? { ...endpoint, method: 'GET' } : endpoint, input);
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

  if (transport === 'socket') {
    const socket = new WebSocket(server.url + url, { headers });
    return new Promise<string>((resolve, reject) => {
      socket.on('error', reject);
      socket.on('open', () => resolve('passed'));
      socket.on('unexpected-response', (_request, response) =>
        resolve(json(response).then(({ code }: any) => code)),
      );
    }).finally(() => socket.terminate());
  }

  const response = await fetch(server.url + url, {
    method: endpoint.method,
    headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    redirect: 'manual',
  });
  if (response.status >= 400) return ((await response.json()) as { code: string }).code;
  await response.body?.cancel();
  return 'passed';
}

function isAllowed({ allowed }: Expectation, role: Role) {
  return Array.isArray(allowed) ? allowed.includes(role) : ROLES.indexOf(role) >= ROLES.indexOf(allowed);
}

function expectedOutcome(expected: Expectation, role: Role) {
  if (isAllowed(expected, role)) return expected.passesWith ?? 'passed';
  if (role === 'signedOut') return 401;
  return expected.hiddenFrom?.includes(role) ? 404 : 403;
}

describe.each(routes.map((route) => [`${route.endpoint.method} ${route.endpoint.path}`, route] as const))(
  '%s',
  (_, route) => {
    test('lets in the roles that it should, and no other', async () => {
      const expected = expectations.find(({ endpoint }) => endpoint === route.endpoint);
      if (!expected) throw new Error('This endpoint has no expectation in test/authorization/expectations');

      async function prepare() {
        const world = await createWorld(server);
        return { world, input: await expected!.input(world), changed: false };
      }
      let prepared = await prepare();
      const attemptAs = (role: Role) =>
        attempt(route, prepared.input, role === 'signedOut' ? undefined : prepared.world.people[role].token);

      // Worlds take most of this test's time. Getting through counts in a changed one too, but a refusal only in a new one.
      const outcomes: Record<string, string | number> = {};
      for (const role of ROLES) {
        const allowed = isAllowed(expected, role);
        let outcome = allowed && prepared.changed ? await attemptAs(role) : undefined;
        if (outcome !== 'passed') {
          if (prepared.changed) prepared = await prepare();
          outcome = await attemptAs(role);
        }
        outcomes[role] = allowed ? outcome : (errorStatus[outcome as keyof typeof errorStatus] ?? outcome);
        if (outcome === 'passed' && route.endpoint.method === 'POST' && !expected.readOnly)
          prepared.changed = true;
      }
      expect(outcomes).toEqual(
        Object.fromEntries(ROLES.map((role) => [role, expectedOutcome(expected, role)])),
      );
    });
  },
);

test('no expectation is left over from a route that is gone', () => {
  const served = new Set(routes.map(({ endpoint }) => endpoint));
  expect(
    expectations.filter(({ endpoint }) => !served.has(endpoint)).map(({ endpoint }) => endpoint.path),
  ).toEqual([]);
});

test('every route is in the OpenAPI document', async () => {
  const { paths } = (await (await fetch(`${server.url}/api/openapi.json`)).json()) as any;
  const missing = routes.filter(
    ({ endpoint }) => !paths[`/api/${endpoint.path}`]?.[endpoint.method.toLowerCase()],
  );
  expect(missing.map(({ endpoint }) => endpoint.path)).toEqual([]);
});
