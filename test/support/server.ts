import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, inject } from 'vitest';
import { type Client, createClient } from '../../src/contract/client.ts';
import type { AwsGateway } from '../../src/engine/aws-gateway.ts';
import { readConfig } from '../../src/server/platform/config.ts';
import { hashToken, newId, newToken } from '../../src/server/platform/ids.ts';
import { startServer } from '../../src/server/server.ts';
import { FakeProvider } from './fake-provider.ts';
import { createDatabase } from './postgres.ts';
import { requires } from './requirements.ts';
import { freePort, scratchFolder } from './scratch.ts';

declare module 'vitest' {
  interface ProvidedContext {
    database: { blankFolder?: string; serverUrl?: string; blankUrl?: string; missing?: string };
  }
}

interface Person {
  organisationId?: string;
  email?: string;
  isOperator?: boolean;
  isManager?: boolean;
  isCreator?: boolean;
}

export interface TestUser {
  userId: string;
  organisationId: string;
  email: string;
  token: string;
  call: Client;
}

const SESSION_MS = 14 * 24 * 60 * 60 * 1000;

/** When the run is on the embedded database, the folder has an empty one already. */
export async function newDataFolder() {
  const { blankFolder } = inject('database');
  const data = await scratchFolder('server');
  if (blankFolder) await cp(blankFolder, join(data, 'server/db'), { recursive: true });
  return data;
}

/** The real server in this process, on a migrated database of its own, with a fake provider and a movable clock. */
async function startTestServer(settings: Record<string, string> = {}, loadAws?: () => Promise<AwsGateway>) {
  const { serverUrl, blankUrl } = inject('database');
  const data = await newDataFolder();
  const databaseUrl = serverUrl && (await createDatabase(serverUrl, blankUrl));
  const config = readConfig({ data, port: await freePort(), databaseUrl, egress: 'off', ...settings }, {});

  const baseUrl = `http://127.0.0.1:${config.port}`;
  const provider = new FakeProvider();
  let skewMs = 0;
  const start = () =>
    startServer({
      config,
      providers: [provider],
      loadAws,
      log: pino({ level: 'warn' }),
      now: () => new Date(Date.now() + skewMs),
    });
  let running = await start();

  const server = {
    url: config.url,
    provider,
    anonymous: createClient({ baseUrl }),
    get services() {
      return running.services;
    },
    get setupLink() {
      return running.setupLink;
    },
    advanceClock: (ms: number) => void (skewMs += ms),

    async addOrganisation(values: { ramLimitGb?: number; vcpuLimit?: number } = {}) {
      const id = newId('org');
      await server.services.db
        .with('made', (db) =>
          db.insertInto('organisations').values({ id, name: id, product: 'enterprise', ...values }),
        )
        .insertInto('hostGrants')
        .values({ organisationId: id, hostId: provider.id })
        .execute();
      return id;
    },

    /** Signed-in people, each in an organisation of their own unless one is given. */
    async addUsers<Name extends string>(wanted: Record<Name, Person>) {
      const people = [];
      for (const [name, person] of Object.entries<Person>(wanted)) {
        const [userId, token] = [newId('usr'), newToken()];
        const organisationId = person.organisationId ?? (await server.addOrganisation());
        const email = person.email ?? `${userId}@example.test`;
        const user = { userId, organisationId, email, token, call: createClient({ baseUrl, token }) };
        people.push({ ...person, ...user, name, user });
      }

      // One statement, since the authorization test does this a thousand times.
      const now = server.services.now();
      const times = { lastUsedAt: now, expiresAt: new Date(now.getTime() + SESSION_MS) };
      const users = people.map(({ userId: id, email, isOperator }) => ({ id, email, name: id, isOperator }));
      const memberships = people.map(({ userId, organisationId, isManager, isCreator }) => ({
        userId,
        organisationId,
        isManager,
        isCreator,
      }));
      const sessions = people.map(({ userId, token }) => ({
        id: newId('ses'),
        tokenHash: hashToken(token),
        userId,
        ...times,
      }));
      await server.services.db
        .with('newUsers', (db) => db.insertInto('users').values(users))
        .with('newMemberships', (db) => db.insertInto('memberships').values(memberships))
        .insertInto('sessions')
        .values(sessions)
        .execute();
      return Object.fromEntries(people.map(({ name, user }) => [name, user])) as Record<Name, TestUser>;
    },

    addUser: async (person: Person = {}): Promise<TestUser> => (await server.addUsers({ person })).person,

    async restart() {
      await running.stop();
      running = await start();
    },

    async stop() {
      await running.stop();
      await rm(data, { recursive: true });
    },
  };
  return server;
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** One server for a file's tests. It is there once they run. */
export function useTestServer(...options: Parameters<typeof startTestServer>) {
  const server = {} as TestServer;
  if (requires(inject('database').missing)) {
    beforeAll(async () => void Object.setPrototypeOf(server, await startTestServer(...options)));
    afterAll(() => server.stop());
  }
  return server;
}
