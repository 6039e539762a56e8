import { afterAll, expect, test } from 'vitest';
import {
  addUserWithPassword,
  clientWith,
  invite,
  outcomeOf,
  PASSWORD,
  turnOnMfa,
} from '../../../../test/support/accounts.ts';
import { startIdentityProvider } from '../../../../test/support/identity-provider.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { newVisitor } from '../../../../test/support/visitor.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';
import { createAccount } from '../auth/accounts.ts';
import { hashPassword } from '../auth/password-hash.ts';

const provider = await startIdentityProvider();
afterAll(() => provider.stop());
const server = useTestServer(provider.settings);

async function visit(subject: string, claims: Record<string, unknown>, returnTo?: string) {
  provider.people.set(subject, { email_verified: true, ...claims });
  const visitor = await newVisitor(server.url);
  const landed = new URL(await visitor.signInAs(subject, returnTo));
  return { ...visitor, landed, failure: landed.searchParams.get('failure') };
}

test('an account is found by its verified address, then by its subject, and keeps its password', async () => {
  const user = await addUserWithPassword(server);
  const first = await visit('ada', { email: user.email.toUpperCase() }, '/launch?q=1');
  expect(first.landed.href).toBe(`${server.url}/launch?q=1`);
  expect((await first.whoAmI()).Profile.UserId).toBe(user.userId);

  const renamed = await visit('ada', { email: 'married@example.test' }, '//other.example');
  expect(renamed.landed.href).toBe(`${server.url}/labs`);
  expect((await renamed.whoAmI()).Profile.UserId).toBe(user.userId);
  expect(await outcomeOf(server.anonymous(signIn, user.credentials))).toBe('ok');

  const successor = await visit('another-ada', { email: user.email });
  expect([successor.failure, (await successor.whoAmI()).code]).toEqual(['unlicensed', 'unauthenticated']);

  // The redirect goes out before its entry is written.
  const entries = server.services.db
    .selectFrom('auditEntries')
    .select(['email', 'outcome'])
    .where('action', '=', 'auth/sso/callback')
    .orderBy('id');
  await expect
    .poll(async () => (await entries.execute()).map(({ email, outcome }) => [email, outcome]))
    .toEqual([
      [user.email, 'success'],
      [user.email, 'success'],
      ['', 'unlicensed'],
    ]);
});

test.each([false, 'false', undefined])(
  'an address with email_verified %j opens nothing',
  async (email_verified) => {
    const { email } = await server.addUser();
    const visitor = await visit(email, { email, email_verified });
    expect([visitor.failure, (await visitor.whoAmI()).code]).toEqual(['unverified', 'unauthenticated']);
  },
);

test('a stranger gets an account only where the operator allows it, and no role', async () => {
  await server.addOrganisation();
  const claims = { email: 'stranger@example.test', name: 'A Stranger' };
  expect((await visit('stranger', claims)).failure).toBe('unlicensed');

  server.services.config.oidcNewUsers = 'on';
  const visitor = await visit('stranger', claims);
  server.services.config.oidcNewUsers = 'off';
  expect(await visitor.whoAmI()).toMatchObject({
    Profile: { Name: 'A Stranger' },
    abilities: { canLaunchRanges: false },
  });
});

test('it is no way around MFA', async () => {
  const user = await server.addUser();
  const { nextCode } = await turnOnMfa(server, user);
  const visitor = await visit('careful', { email: user.email });
  expect([visitor.landed.searchParams.get('step'), (await visitor.whoAmI()).code]).toEqual([
    'totp',
    'unauthenticated',
  ]);

  await visitor.context.post('/api/auth/otp', { data: { code: nextCode() } });
  expect((await visitor.whoAmI()).Profile.UserId).toBe(user.userId);
});

test('it accepts an invitation, and shuts out whoever had merely claimed the address', async () => {
  const [invited] = (await invite(server, 'invited@example.test')).invites;
  const squatter = { email: 'victim@example.test', password: PASSWORD };
  const account = { email: squatter.email, passwordHash: await hashPassword(PASSWORD) };
  await createAccount(server.services.db, account, { organisationId: await server.addOrganisation() });
  const squatting = clientWith(server, await server.anonymous(signIn, squatter));
  await squatting(getUserInfo, {});

  for (const { email, password } of [squatter, { ...invited!, password: invited!.temporaryPassword! }]) {
    expect((await (await visit(email, { email })).whoAmI()).Profile.Email).toBe(email);
    expect(await outcomeOf(server.anonymous(signIn, { email, password }))).toBe('wrong_credentials');
  }
  expect(await outcomeOf(squatting(getUserInfo, {}))).toBe('unauthenticated');
});

test("the provider's answer counts once, and only in the browser that asked", async () => {
  const { email } = await server.addUser();
  provider.people.set('asker', { email, email_verified: true });
  const [asker, other] = [await newVisitor(server.url), await newVisitor(server.url)];
  const callback = await asker.atProvider({ login: 'asker' });

  expect(await other.follow(callback)).toContain('failure=expired');
  expect(await asker.follow(callback)).toBe(`${server.url}/labs`);
  expect(await asker.follow(callback)).toContain('failure=expired');
  expect(await other.follow(await other.atProvider({ deny: '1' }))).toContain('failure=refused');
  expect((await other.whoAmI()).code).toBe('unauthenticated');
});

test('a provider that goes away fails the sign-in, and passwords go on working', async () => {
  const user = await addUserWithPassword(server);
  provider.people.set('late', { email: user.email, email_verified: true });
  const visitor = await newVisitor(server.url);
  const callback = await visitor.atProvider({ login: 'late' });
  provider.stop();

  expect(await visitor.follow(callback)).toContain('failure=unavailable');
  expect(await outcomeOf(server.anonymous(signIn, user.credentials))).toBe('ok');
});
