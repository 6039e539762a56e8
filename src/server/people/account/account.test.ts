import { describe, expect, test } from 'vitest';
import {
  addUserWithPassword,
  clientWith,
  NEW_PASSWORD,
  outcomeOf,
  PASSWORD,
} from '../../../../test/support/accounts.ts';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { type Client, createClient } from '../../../contract/client.ts';
import * as api from '../../../contract/people/auth/account.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';

const server = useTestServer();

const isIn = async (call: Client) => (await outcomeOf(call(getUserInfo, {}))) === 'ok';

async function newKey(user: TestUser, days?: number) {
  const { Id, Key } = await user.call(api.createApiKey, { name: 'CI', days });
  return { id: Id, call: clientWith(server, { token: Key }) };
}

test('a new name shows at once', async () => {
  const { call } = await server.addUser();
  await call(api.updateOwnName, { name: ' Grace ' });
  expect((await call(getUserInfo, {})).Profile.Name).toBe('Grace');
});

test('changing the password takes the current one, and ends other sign-ins but not API keys', async () => {
  const user = await addUserWithPassword(server);
  const elsewhere = clientWith(server, await server.anonymous(signIn, user.credentials));
  const clients = [user.call, elsewhere, (await newKey(user)).call];
  const change = (currentPassword: string) =>
    user.call(api.changePassword, { currentPassword, password: NEW_PASSWORD });

  await expect(change('Not-this-1')).rejects.toMatchObject({
    fields: { currentPassword: 'Incorrect password.' },
  });
  expect(await Promise.all(clients.map(isIn))).toEqual([true, true, true]);
  await change(PASSWORD);
  expect(await Promise.all(clients.map(isIn))).toEqual([true, false, true]);
  expect(await outcomeOf(server.anonymous(signIn, { email: user.email, password: NEW_PASSWORD }))).toBe('ok');
});

test('sign-ins are listed by device, and only their owner ends them', async () => {
  const [user, stranger] = [await addUserWithPassword(server), await server.addUser()];
  const headers = () => ({
    'user-agent': 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
    'x-forwarded-for': '192.0.2.1',
  });
  const firefox = clientWith(
    server,
    await createClient({ baseUrl: server.url, headers })(signIn, user.credentials),
  );

  const { SignIns } = await user.call(api.getAccount, {});
  // No proxy is trusted, so the forwarded address is not believed.
  expect(SignIns).toMatchObject([
    { Current: true },
    { Current: false, Device: 'Firefox on Linux', Address: '127.0.0.1' },
  ]);
  const id = SignIns[1]!.Id;
  expect(await outcomeOf(stranger.call(api.endSignIn, { id }))).toBe('not_found');
  expect(await isIn(firefox)).toBe(true);
  await user.call(api.endSignIn, { id });
  expect(await isIn(firefox)).toBe(false);
});

describe('an API key', () => {
  test('acts as its owner until it is revoked or expires, and outlives a sign-in', async () => {
    const [user, stranger] = [await server.addUser(), await server.addUser()];
    const [revoked, brief, lasting] = [await newKey(user), await newKey(user, 7), await newKey(user)];
    expect((await revoked.call(getUserInfo, {})).Profile.Email).toBe(user.email);
    const { ApiKeys } = await user.call(api.getAccount, {});
    expect(ApiKeys.filter(({ LastUsed }) => LastUsed).map(({ Id }) => Id)).toEqual([revoked.id]);

    expect(await outcomeOf(stranger.call(api.revokeApiKey, { id: revoked.id }))).toBe('not_found');
    await user.call(api.revokeApiKey, { id: revoked.id });
    expect(await isIn(revoked.call)).toBe(false);

    server.advanceClock(15 * 24 * 3600_000);
    expect(await Promise.all([user.call, brief.call, lasting.call].map(isIn))).toEqual([false, false, true]);
  });

  test('cannot make keys or change how the account is secured', async () => {
    const { call } = await newKey(await addUserWithPassword(server));
    const attempts = [
      call(api.createApiKey, { name: 'Another' }),
      call(api.changePassword, { currentPassword: PASSWORD, password: NEW_PASSWORD }),
      call(api.enableMfa, {}),
      call(api.confirmMfa, { code: '123456' }),
      call(api.disableMfa, { code: '123456' }),
      call(api.renewRecoveryCodes, { code: '123456' }),
      call(api.endSignIn, { id: 'any' }),
      call(api.endOtherSignIns, {}),
      call(api.deleteAccount, {}),
    ];
    expect(new Set(await Promise.all(attempts.map(outcomeOf)))).toEqual(new Set(['forbidden']));
  });
});

describe('Delete My Account', () => {
  async function community() {
    const organisationId = await server.addOrganisation();
    await server.services.db
      .updateTable('organisations')
      .set({ product: 'community' })
      .where('id', '=', organisationId)
      .execute();
    return organisationId;
  }

  test('the last member is told, and takes the organisation and its ranges along', async () => {
    const organisationId = await community();
    const manager = await server.addUser({ organisationId, isManager: true });
    const member = await server.addUser({ organisationId });
    const range = await blankRange(manager.call);
    await range.add();

    await expect(manager.call(api.deleteAccount, {})).rejects.toThrow('You are the last manager');
    await member.call(api.deleteAccount, { withOrganisation: true });
    expect(await isIn(member.call)).toBe(false);
    expect((await manager.call(api.getAccount, {})).Deletion).toEqual({ LastMember: true, Ranges: 1 });

    expect(await outcomeOf(manager.call(api.deleteAccount, {}))).toBe('conflict');
    await manager.call(api.deleteAccount, { withOrganisation: true });
    expect(await isIn(manager.call)).toBe(false);
    const organisation = server.services.db
      .selectFrom('organisations')
      .select('id')
      .where('id', '=', organisationId);
    await expect.poll(() => organisation.execute()).toEqual([]);
    expect(server.provider.ranges.has(range.VpcId)).toBe(false);
  });

  test('is not for other products, or for an operator', async () => {
    const refused = [
      await server.addUser(),
      await server.addUser({ organisationId: await community(), isOperator: true }),
    ];
    for (const { call } of refused)
      expect(await outcomeOf(call(api.deleteAccount, { withOrganisation: true }))).toBe('wrong_state');
  });
});
