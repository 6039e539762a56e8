import { afterAll, expect, test } from 'vitest';
import { clientWith, NEW_PASSWORD, outcomeOf, PASSWORD } from '../../../../test/support/accounts.ts';
import { anEvent } from '../../../../test/support/events.ts';
import { startIdentityProvider } from '../../../../test/support/identity-provider.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { newVisitor } from '../../../../test/support/visitor.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { joinEvent, previewJoin, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { addParticipant } from '../../../contract/exercises/events/teams.ts';
import { setOperator, updateOrganisation } from '../../../contract/installation/operator/endpoints.ts';
import { listAudit } from '../../../contract/people/audit.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';
import { resetPassword } from '../../../contract/people/auth/sign-in.ts';
import { resetUserPassword, updateUser } from '../../../contract/people/users/endpoints.ts';
import { hashJoinCode } from '../model/teams.ts';
import { NEW_ACCOUNTS } from './joining.ts';

const provider = await startIdentityProvider();
afterAll(() => provider.stop());
const server = useTestServer(provider.settings);

const accountFor = (email: string) => ({ name: 'Ada', email, password: PASSWORD });

async function anOpenEvent() {
  const operator = await server.addUser({ isManager: true, isOperator: true });
  const { eventId } = await anEvent(server, { manager: operator });
  const setLink = async (enabled: boolean) =>
    (await operator.call(setJoinLink, { eventId, enabled })).JoinCode!;
  const code = await setLink(true);
  async function join(email: string, using = code) {
    const { token } = await server.anonymous(joinEvent, { code: using, account: accountFor(email) });
    return clientWith(server, { token: token! });
  }
  return { operator, eventId, code, setLink, join };
}

test("whoever typed another's address is shut out when its owner comes by single sign-on", async () => {
  const email = 'dean@join.test';
  const typist = await (await anOpenEvent()).join(email);
  provider.people.set('dean', { email, email_verified: true });
  const owner = await newVisitor(server.url);
  await owner.signInAs('dean');

  expect((await owner.whoAmI()).Profile.Email).toBe(email);
  expect(await outcomeOf(typist(getUserInfo, {}))).toBe('unauthenticated');
  expect(await outcomeOf(server.anonymous(signIn, accountFor(email)))).toBe('wrong_credentials');
});

test('a typed address is made neither manager nor operator until a reset code has proved it', async () => {
  const email = 'colleague@join.test';
  const { operator, join } = await anOpenEvent();
  const userId = (await (await join(email))(getUserInfo, {})).Profile.UserId;
  const promotions = async () => [
    await outcomeOf(operator.call(updateUser, { userId, isManager: true })),
    await outcomeOf(operator.call(setOperator, { email, isOperator: true })),
  ];
  expect(await promotions()).toEqual(['wrong_state', 'wrong_state']);

  const { code } = await operator.call(resetUserPassword, { userId });
  await server.anonymous(resetPassword, { email, code: code!, password: NEW_PASSWORD });
  expect(await promotions()).toEqual(['ok', 'ok']);
});

test("a new account is in its organisation's audit log, and its browser outlasts others' guesses", async () => {
  const { operator, code } = await anOpenEvent();
  const account = accountFor('newcomer@join.test');
  const { context } = await newVisitor(server.url);
  await context.post(toRequest(joinEvent, { code }).url, { data: { code, account } });

  const manager = await server.addUser({ organisationId: operator.organisationId, isManager: true });
  expect((await manager.call(listAudit, {})).Entries[0]).toMatchObject({
    Action: joinEvent.path,
    Email: account.email,
  });

  const guess = () => outcomeOf(server.anonymous(signIn, { ...account, password: 'wrong' }));
  expect(await Promise.all(Array.from({ length: 11 }, guess))).toContain('rate_limited');
  expect((await context.post('/api/auth/signin', { data: account })).status()).toBe(200);
});

test('a new code lets the class in after someone has used the old one up', async () => {
  const { code, setLink, join } = await anOpenEvent();
  await server.services.limiter.spend(NEW_ACCOUNTS, hashJoinCode(code), NEW_ACCOUNTS.count);
  expect(await outcomeOf(join('late@join.test'))).toBe('rate_limited');
  await setLink(false);
  expect(await outcomeOf(join('late@join.test', await setLink(true)))).toBe('ok');
});

test('a community organisation gains no accounts through an event, and learns of none', async () => {
  const { operator, eventId, code, join } = await anOpenEvent();
  await operator.call(updateOrganisation, { OrganisationId: operator.organisationId, product: 'community' });

  expect((await server.anonymous(previewJoin, { code })).CanCreateAccount).toBe(false);
  for (const email of ['free@join.test', (await server.addUser()).email]) {
    expect(await outcomeOf(join(email))).toBe('unauthenticated');
    await expect(operator.call(addParticipant, { eventId, email })).rejects.toThrow(
      'This address is not a user of this organisation',
    );
  }
});
