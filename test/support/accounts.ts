import { sql } from 'kysely';
import { TOTP } from 'otpauth';
import { createClient } from '../../src/contract/client.ts';
import { confirmMfa, enableMfa } from '../../src/contract/people/auth/account.ts';
import { inviteAccounts } from '../../src/server/people/auth/invitations.ts';
import { hashPassword } from '../../src/server/people/auth/password-hash.ts';
import type { TestServer, TestUser } from './server.ts';

export const PASSWORD = 'Tilt-yard-1';
export const NEW_PASSWORD = 'Another-one-2';

let passwordHash: Promise<string> | undefined;

export const clientWith = (server: TestServer, { token }: { token: string }) =>
  createClient({ baseUrl: server.url, token });

export async function addUserWithPassword(server: TestServer, person?: Parameters<TestServer['addUser']>[0]) {
  const user = await server.addUser(person);
  await server.services.db
    .updateTable('users')
    .set({ passwordHash: await (passwordHash ??= hashPassword(PASSWORD)) })
    .where('id', '=', user.userId)
    .execute();
  return { ...user, credentials: { email: user.email, password: PASSWORD } };
}

export async function invite(server: TestServer, ...emails: string[]) {
  const invitation = {
    organisationId: await server.addOrganisation(),
    people: emails.map((email) => ({ email })),
  };
  return server.services.db.transaction().execute((tx) => inviteAccounts(server.services, tx, invitation));
}

export async function turnOnMfa(server: TestServer, { call }: TestUser) {
  const { Secret } = await call(enableMfa, {});
  const codeAt = (steps: number) =>
    new TOTP({ secret: Secret }).generate({ timestamp: server.services.now().getTime() + steps * 30_000 });
  const firstCode = codeAt(0);
  const { RecoveryCodes } = await call(confirmMfa, { code: firstCode });

  function nextCode() {
    server.advanceClock(30_000);
    return codeAt(0);
  }
  return { Secret, RecoveryCodes, firstCode, codeAt, nextCode };
}

/** `ok`, or the code of the refusal. */
export const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'ok',
    (error) => error.code as string,
  );

/** Every row of every table, the job queue's too, as someone with a backup would read it. */
export async function dumpOf({ services: { db } }: TestServer) {
  const tables = await sql<{ name: string }>`
    select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'pgboss')
  `.execute(db);
  const selects = tables.rows.map(({ name }) => `select each::text as line from ${name} each`);
  const { rows } = await sql.raw<{ line: string }>(selects.join(' union all ')).execute(db);
  return rows.map(({ line }) => line).join('\n');
}
