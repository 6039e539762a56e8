import { afterAll, describe, expect, test } from 'vitest';
import { addUserWithPassword, clientWith, outcomeOf, PASSWORD } from '../../../../test/support/accounts.ts';
import { startIdentityProvider } from '../../../../test/support/identity-provider.ts';
import { startParentPlatform } from '../../../../test/support/parent-platform.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { newVisitor } from '../../../../test/support/visitor.ts';
import {
  changePassword,
  createApiKey,
  enableMfa,
  updateOwnName,
} from '../../../contract/people/auth/account.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';
import { requestReset, resetPassword, signUp } from '../../../contract/people/auth/sign-in.ts';
import { searchParentLabs } from '../../../contract/people/auth/sso.ts';
import { findInDirectory, searchDirectory } from '../auth/directory.ts';
import { vouchForKeyHolders } from './vouch.ts';

const [provider, parent] = [await startIdentityProvider(), await startParentPlatform()];
afterAll(() => [provider, parent].forEach(({ stop }) => stop()));
const server = useTestServer({ ...provider.settings, ...parent.settings });

async function visit(subject: string, claims: Record<string, unknown>) {
  provider.people.set(subject, { email_verified: true, ...claims });
  const visitor = await newVisitor(server.url);
  await visitor.signInAs(subject);
  return visitor;
}

test('a 401 says where to sign in and return, and someone with no account gets a 404 with the way back', async () => {
  await server.addOrganisation();
  const headers = { 'x-referrer': `${server.url}/labs/1?q=a` };
  const refused = await fetch(`${server.url}/api/staticuserinfo`, { headers });
  const { origin, pathname, searchParams } = new URL(((await refused.json()) as any).authorizationUrl);
  expect([refused.status, origin + pathname, searchParams.get('returnTo')]).toEqual([
    401,
    `${server.url}/api/auth/sso/start`,
    headers['x-referrer'],
  ]);

  const stranger = await visit('stranger', { email: 'stranger@example.test', groups: ['students'] });
  const unlicensed = await stranger.context.get('/api/staticuserinfo');
  expect([unlicensed.status(), (await unlicensed.json()).returnToUrl]).toEqual([
    404,
    parent.settings.parentUrl,
  ]);
});

test('the parent decides names, addresses and who manages, also for sign-ins that are open', async () => {
  await server.addOrganisation();
  const trainer = await visit('grace', { email: 'grace@example.test', name: 'Grace', groups: ['trainers'] });
  expect(await trainer.whoAmI()).toMatchObject({
    Platform: 'parent',
    immersivePlatformUrl: parent.settings.parentUrl,
    abilities: { canViewUserManagement: true, canSignOut: false },
  });

  await visit('grace', { email: 'hopper@example.test', name: 'Grace Hopper', groups: [] });
  expect(await trainer.whoAmI()).toMatchObject({
    Profile: { Name: 'Grace Hopper', Email: 'hopper@example.test' },
    abilities: { canViewUserManagement: false },
  });
});

test('passwords, MFA, sign-up and names are closed', async () => {
  const { call, email, credentials } = await addUserWithPassword(server);
  const attempts = [
    call(signIn, credentials),
    call(requestReset, { email }),
    call(resetPassword, { ...credentials, code: '1' }),
    call(signUp, { email, name: 'Ada', agreeToTerms: true }),
    call(changePassword, { currentPassword: PASSWORD, password: PASSWORD }),
    call(enableMfa, {}),
    call(updateOwnName, { name: 'Ada' }),
  ];
  const messages = await Promise.all(attempts.map((attempt) => attempt.catch(({ message }) => message)));
  expect(new Set(messages)).toEqual(
    new Set(['Accounts and their sign-in are managed on the parent platform']),
  );
});

describe("the parent's searches", () => {
  parent.users.push(
    {
      id: 'a/1',
      userName: 'alan',
      name: { givenName: 'Alan', familyName: 'Turing' },
      emails: [{ value: 'home@example.test' }, { value: 'Alan@Example.test', primary: true }],
    },
    { id: '2', userName: 'alice@example.test', displayName: 'Alice "Al" Liddell' },
    { id: '3', userName: 'albert@example.test', active: false },
    { id: '4', userName: 'alarm-robot' },
  );
  const alan = { directoryId: 'a/1', name: 'Alan Turing', email: 'alan@example.test' };
  const alice = { directoryId: '2', name: 'Alice "Al" Liddell', email: 'alice@example.test' };

  test('users are found over SCIM, if they are active and have an address', async () => {
    expect(await searchDirectory(server.services, 'al')).toEqual([alan, alice]);
    expect(await findInDirectory(server.services, ['a/1', '3', 'unknown', '..', 'a/1'])).toEqual([alan]);
  });

  test('what is typed stays a value in the filter', async () => {
    expect(await searchDirectory(server.services, '"Al"')).toEqual([alice]);
    expect(await searchDirectory(server.services, 'x" or userName co "a')).toEqual([]);
  });

  test('labs are found, and a parent that refuses us is reported as such', async () => {
    const { call } = await server.addUser({ isManager: true });
    expect((await call(searchParentLabs, { query: '& f' })).labs).toEqual([
      { id: '7', title: 'SQL injection & friends' },
    ]);

    const { config } = server.services;
    const refused = searchDirectory({ ...server.services, config: { ...config, parentToken: 'old' } }, 'al');
    expect(await outcomeOf(refused)).toBe('parent_unavailable');
  });
});

test('an API key works only while the parent vouches for its owner, by its directory or by a sign-in', async () => {
  const people = ['stays', 'removed', 'disabled', 'unlisted', 'trainer', 'demoted'];
  const keys = new Map<string, ReturnType<typeof clientWith>>();
  for (const id of people) {
    const isManager = ['trainer', 'demoted'].includes(id);
    const { call, email } = await server.addUser({ email: `${id}@keys.test`, isManager });
    keys.set(id, clientWith(server, { token: (await call(createApiKey, { name: 'CI' })).Key }));
    if (id !== 'unlisted')
      parent.users.push({ id, userName: email, groups: isManager ? [{ display: 'trainers' }] : [] });
  }
  const entry = (id: string) => parent.users.find((user) => user.id === id)!;
  async function working(hoursLater: number, parentToken = parent.settings.parentToken) {
    server.advanceClock(hoursLater * 3_600_000);
    await vouchForKeyHolders.run(
      { ...server.services, config: { ...server.services.config, parentToken } },
      {},
    );
    const outcomes = await Promise.all(people.map((id) => outcomeOf(keys.get(id)!(getUserInfo, {}))));
    return people.filter((_, index) => outcomes[index] === 'ok');
  }
  expect(await working(0)).toEqual(people);

  // Its address goes to somebody new.
  entry('removed').id = 'newcomer';
  entry('disabled').active = false;
  entry('demoted').groups = [];
  expect(await working(0)).toEqual(['stays', 'unlisted', 'trainer', 'demoted']);
  expect(await working(13)).toEqual(['stays', 'trainer']);
  expect(await working(1, 'refused')).toEqual(['stays', 'trainer']);
  expect(await working(12, 'refused')).toEqual([]);

  await visit('unlisted', { email: 'unlisted@keys.test' });
  server.services.authenticator.accessChanged();
  expect(await working(0)).toEqual(['stays', 'unlisted', 'trainer']);
});
