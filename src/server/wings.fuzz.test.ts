// Every endpoint gets bad input, derived from its schema and from the valid input of its authorization expectation.
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { beforeAll, expect, test, vi } from 'vitest';
import { expectations } from '../../test/authorization/all.ts';
import { createWorld, type Role } from '../../test/authorization/world.ts';
import { type Case, casesFor } from '../../test/support/fuzz/cases.ts';
import { fuller } from '../../test/support/fuzz/fuller.ts';
import { send, wireOf } from '../../test/support/fuzz/requests.ts';
import { slice } from '../../test/support/fuzz/slice.ts';
import { tableVersions } from '../../test/support/fuzz/tables.ts';
import { useTestServer } from '../../test/support/server.ts';
import type { Route } from './platform/http/routes.ts';
import { features } from './wings.ts';

/** Background work writes too, but not each time that one call is made. */
const TRIES = 10;

const server = useTestServer();
const logged: string[] = [];
let readTables: Awaited<ReturnType<typeof tableVersions>>;

beforeAll(async () => {
  readTables = await tableVersions(server.services.db);
  vi.spyOn(server.services.log, 'error').mockImplementation((facts: any, message) =>
    logged.push(`${message}: ${facts.err}`),
  );
  // Or most cases would get no further than a rate limit.
  vi.spyOn(RateLimiterMemory.prototype, 'consume').mockResolvedValue(new RateLimiterRes());
  // One endpoint downloads from the address that it is given.
  const realFetch = fetch;
  vi.stubGlobal('fetch', (url: string, options: RequestInit) =>
    url.startsWith(`${server.url}/`)
      ? realFetch(url, options)
      : Promise.reject(new TypeError('fetch failed')),
  );
});

/** A new world, in which the most powerful role that may call the endpoint tries cases. */
async function setScene(route: Route) {
  const { allowed, input } = expectations.find(({ endpoint }) => endpoint === route.endpoint)!;
  const role = (Array.isArray(allowed) ? allowed.at(-1) : 'operator') as Exclude<Role, 'signedOut'>;
  const world = await createWorld(server);
  const valid = { ...(await input(world)), ...fuller.get(route.endpoint) };
  let tables = await readTables();

  const scene = {
    valid,
    changed: false,
    async attempt({ spoil }: Case) {
      const { status, said } = await send(server.url, route, world.people[role].token, spoil(valid));
      const before = tables;
      tables = await readTables();
      const changed = [...tables.keys()].filter((table) => tables.get(table) !== before.get(table));
      const refused = status >= 400;
      scene.changed ||= !refused && changed.length > 0;
      return {
        said,
        refused,
        failed: status === 500 || said.includes('"code":"internal"'),
        effect: refused && changed.length > 0 && `answered ${status}, and changed ${changed.join()}`,
      };
    },
  };
  return scene;
}

const routes = slice(
  features.flatMap((feature) => feature.routes),
  8,
);

test.each(routes.map((route) => [`${route.endpoint.method} ${route.endpoint.path}`, route] as const))(
  '%s never fails, and changes nothing when it refuses',
  async (_, route) => {
    let scene = await setScene(route);
    async function inNewScene(each: Case) {
      scene = await setScene(route);
      return scene.attempt(each);
    }

    // The authorization test shows that the other inputs get through. One that did not would make every case idle.
    if (fuller.has(route.endpoint)) {
      const { said } = await scene.attempt({ what: 'unspoilt', spoil: (valid) => wireOf(route, valid) });
      expect(said).toContain('"result":"success"');
    }

    const faults: string[] = [];
    for (const each of casesFor(route, scene.valid)) {
      let outcome = await scene.attempt(each);
      // Worlds are dear, so one serves until what earlier cases did to it may be the cause of a refusal.
      if (outcome.refused && !outcome.failed && scene.changed && each.passesSchema)
        outcome = await inNewScene(each);
      for (let tries = 1; tries < TRIES && outcome.effect && !outcome.failed; tries += 1)
        outcome = await inNewScene(each);

      if (outcome.failed) faults.push(`${each.what}: failed`);
      else if (outcome.effect) faults.push(`${each.what}: ${outcome.effect}`);
      faults.push(...logged.splice(0).map((line) => `${each.what}: logged ${line}`));
    }
    expect(faults).toEqual([]);
  },
  600_000,
);
