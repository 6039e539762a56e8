import { describe, expect, test } from 'vitest';
import {
  addUserWithPassword,
  clientWith,
  dumpOf,
  invite,
  NEW_PASSWORD,
  outcomeOf,
  PASSWORD,
  turnOnMfa,
} from '../../../../test/support/accounts.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { isPublic } from '../../../contract/access.ts';
import { createClient } from '../../../contract/client.ts';
import {
  createApiKey,
  disableMfa,
  enableMfa,
  getAccount,
  renewRecoveryCodes,
} from '../../../contract/people/auth/account.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';
import * as api from '../../../contract/people/auth/sign-in.ts';
import { features } from '../../wings.ts';
import { renewInvitation } from './invitations.ts';
import { recoveryLink } from './recovery.ts';
import { issueResetCode } from './reset.ts';

const server = useTestServer({ trustedProxies: '127.0.0.1' });

const DAY = 24 * 3600_000;

const begin = async (credentials: { email: string; password: string }) =>
  clientWith(server, await server.anonymous(signIn, credentials));

async function invited(email: string) {
  const [{ userId, temporaryPassword }] = (await invite(server, email)).invites as any;
  return { userId, email, password: temporaryPassword };
}

describe('invitations', () => {
  test('a temporary password leads only to choosing another, and then stops working', async () => {
    const person = await invited('first@example.test');
    const [mine, onlooker] = [await begin(person), await begin(person)];
    await expect(mine(api.chooseFirstPassword, { password: 'short' })).rejects.toThrow(
      'Password must be at least 8 characters. Password must have one of each character: uppercase, lowercase, number, special',
    );
    const done = await mine(api.chooseFirstPassword, { password: PASSWORD });

    expect((await clientWith(server, done)(getUserInfo, {})).Profile.Email).toBe(person.email);
    expect(await outcomeOf(onlooker(api.chooseFirstPassword, { password: NEW_PASSWORD }))).toBe(
      'sign_in_expired',
    );
    expect(await outcomeOf(begin(person))).toBe('wrong_credentials');
    const again = await server.anonymous(signIn, { email: ' First@Example.test ', password: PASSWORD });
    expect(again.outcome).toBe('authenticated');
  });

  test('an invitation expires, and a renewed one replaces it', async () => {
    const person = await invited('late@example.test');
    server.advanceClock(15 * DAY);
    await expect(begin(person)).rejects.toThrow('Your invitation has expired');

    const { temporaryPassword } = await renewInvitation(server.services, server.services.db, person.userId);
    await expect(begin(person)).rejects.toThrow('Incorrect email or password.');
    const { outcome } = await server.anonymous(signIn, { ...person, password: temporaryPassword! });
    expect(outcome).toBe('newPasswordRequired');
  });

  test('a class of 200 gets 200 passwords, and known or repeated addresses none', async () => {
    const known = await server.addUser();
    const emails = Array.from({ length: 200 }, (_, index) => `student${index}@example.test`);
    const { invites, skipped } = await invite(server, ...emails, known.email, emails[0]!);
    expect(invites.map(({ email }) => email)).toEqual(emails);
    expect(new Set(invites.map(({ temporaryPassword }) => temporaryPassword)).size).toBe(200);
    expect(skipped).toEqual([known.email]);
  });
});

describe('a half-finished sign-in', () => {
  test('opens no endpoint, as a bearer token or as a cookie', async () => {
    const user = await addUserWithPassword(server, { isManager: true, isOperator: true });
    await turnOnMfa(server, user);
    const halves = [
      await server.anonymous(signIn, user.credentials),
      await server.anonymous(signIn, await invited('half@example.test')),
    ];
    expect(halves.map(({ outcome }) => outcome)).toEqual(['totpRequired', 'newPasswordRequired']);

    const cookie = (token: string) => ({ cookie: `tiltyard_${server.services.config.port}=${token}` });
    const guarded = features
      .flatMap(({ routes }) => routes)
      .filter(({ endpoint }) => !isPublic(endpoint.access));
    const codes = new Set();
    for (const { token } of halves) {
      for (const headers of [{ authorization: `Bearer ${token}` }, cookie(token)]) {
        for (const {
          endpoint: { method, path },
        } of guarded) {
          const response = await fetch(`${server.url}/api/${path.replaceAll(/\{\w+\}/g, 'x')}`, {
            method,
            headers,
          });
          codes.add(((await response.json()) as any).code ?? path);
        }
      }
    }
    expect([...codes]).toEqual(['unauthenticated']);
    expect((await fetch(`${server.url}/api/account`, { headers: cookie(user.token) })).status).toBe(200);
  });

  test('serves only its own step, once, for 15 minutes', async () => {
    const user = await addUserWithPassword(server);
    const { nextCode } = await turnOnMfa(server, user);
    const [used, stale] = [await begin(user.credentials), await begin(user.credentials)];

    expect(await outcomeOf(used(api.chooseFirstPassword, { password: NEW_PASSWORD }))).toBe(
      'sign_in_expired',
    );
    expect(await outcomeOf(used(api.signInWithTotp, { code: nextCode() }))).toBe('ok');
    expect(await outcomeOf(used(api.signInWithTotp, { code: nextCode() }))).toBe('sign_in_expired');
    server.advanceClock(15 * 60_000);
    expect(await outcomeOf(stale(api.signInWithTotp, { code: nextCode() }))).toBe('sign_in_expired');
  });
});

describe('MFA', () => {
  test('a code works once, even in parallel, and so does the one that turned MFA on', async () => {
    const user = await addUserWithPassword(server);
    const { firstCode, nextCode, RecoveryCodes } = await turnOnMfa(server, user);
    const [one, two, three] = await Promise.all([1, 2, 3].map(() => begin(user.credentials)));
    await expect(one!(api.signInWithTotp, { code: firstCode })).rejects.toThrow('That code has been used');

    const code = nextCode();
    const outcomes = await Promise.all(
      [one!, two!].map((call) => outcomeOf(call(api.signInWithTotp, { code }))),
    );
    expect(outcomes.toSorted()).toEqual(['invalid_input', 'ok']);

    const loser = outcomes[0] === 'ok' ? two! : one!;
    await loser(api.signInWithRecoveryCode, { code: ` ${RecoveryCodes[0]!.toUpperCase()} ` });
    await expect(three!(api.signInWithRecoveryCode, { code: RecoveryCodes[0]! })).rejects.toThrow(
      'Incorrect token value.',
    );
    expect((await user.call(getAccount, {})).RecoveryCodesLeft).toBe(9);
  });

  test('spaces are stripped, a little drift is allowed, and ten wrong codes end the guessing', async () => {
    const user = await addUserWithPassword(server);
    const { codeAt, nextCode } = await turnOnMfa(server, user);
    const [typist, guesser] = [await begin(user.credentials), await begin(user.credentials)];
    await expect(typist(api.signInWithTotp, { code: '12345' })).rejects.toThrow('Incorrect code format');
    await typist(api.signInWithTotp, { code: codeAt(1).replace(/^.../, ' $& ') });

    for (let guess = 0; guess < 10; guess++)
      await expect(guesser(api.signInWithTotp, { code: codeAt(5) })).rejects.toThrow(
        'Incorrect token value.',
      );
    expect(await outcomeOf(guesser(api.signInWithTotp, { code: nextCode() }))).toBe('rate_limited');
  });

  test('while it is on, its secret stays, and changing it takes a code', async () => {
    const user = await addUserWithPassword(server);
    const { RecoveryCodes: old, nextCode } = await turnOnMfa(server, user);
    expect(await outcomeOf(user.call(enableMfa, {}))).toBe('wrong_state');

    const { RecoveryCodes } = await user.call(renewRecoveryCodes, { code: nextCode() });
    await expect(user.call(disableMfa, { code: old[0]! })).rejects.toThrow('Incorrect token value.');
    await user.call(disableMfa, { code: RecoveryCodes[0]! });
    expect((await server.anonymous(signIn, user.credentials)).outcome).toBe('authenticated');
  });

  test('a reset code is no way around it', async () => {
    const user = await addUserWithPassword(server);
    const { nextCode } = await turnOnMfa(server, user);
    const waiting = await begin(user.credentials);
    const { code } = await issueResetCode(server.services, server.services.db, user);

    const reset = { email: user.email, code: code!, password: NEW_PASSWORD };
    expect(await server.anonymous(api.resetPassword, reset)).toEqual({ result: 'success' });
    expect((await server.anonymous(signIn, reset)).outcome).toBe('totpRequired');
    expect(await outcomeOf(waiting(api.signInWithTotp, { code: nextCode() }))).toBe('sign_in_expired');
  });
});

describe('guessing passwords', () => {
  const from = (address: string, cookie = '') =>
    createClient({ baseUrl: server.url, headers: () => ({ 'x-forwarded-for': address, cookie }) });

  const guess = (address: string, email: string, times: number) =>
    Promise.all(
      Array.from({ length: times }, () =>
        from(address)(signIn, { email, password: 'wrong' }).then(
          () => 'ok',
          ({ code, message }) => `${code}: ${message}`,
        ),
      ),
    );

  test('stops at ten, alike for any address, and shuts out neither classmates nor the owner', async () => {
    const [teacher, classmate] = [await addUserWithPassword(server), await addUserWithPassword(server)];
    const earlier = await fetch(`${server.url}/api/auth/signin`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(teacher.credentials),
    });
    const known = earlier.headers
      .getSetCookie()
      .find((cookie) => cookie.includes('_known='))!
      .split(';')[0];

    const classroom = '192.0.2.1';
    for (const email of [teacher.email, 'nobody@example.test']) {
      expect((await guess(classroom, email, 11)).toSorted()).toEqual([
        'rate_limited: Too many wrong passwords. Try again in 15 minutes.',
        ...Array(10).fill('wrong_credentials: Incorrect email or password.'),
      ]);
    }

    expect(await outcomeOf(from(classroom)(signIn, teacher.credentials))).toBe('rate_limited');
    expect(await outcomeOf(from(classroom)(signIn, classmate.credentials))).toBe('ok');
    expect(await outcomeOf(from('192.0.2.2')(signIn, teacher.credentials))).toBe('ok');
    expect(
      await outcomeOf(from(classroom, known)(signIn, { email: 'nobody@example.test', password: 'x' })),
    ).toBe('rate_limited');
    expect(await outcomeOf(from(classroom, known)(signIn, teacher.credentials))).toBe('ok');
  });
});

describe('a link from `tiltyard recover`', () => {
  const newToken = (email?: string) =>
    new URL(recoveryLink(server.services.secrets, server.url, server.services.now(), email)).hash.slice(1);

  test('gives an operator a password, removes MFA and all other access, and works once', async () => {
    const [operator, student] = [await server.addUser({ isOperator: true }), await server.addUser()];
    await turnOnMfa(server, operator);
    const token = newToken();
    const recover = ({ userId }: { userId: string }) =>
      server.anonymous(api.recoverAccount, { token, userId, password: NEW_PASSWORD });

    await expect(recover(student)).rejects.toThrow('This link is not for that account');
    const outcomes = await Promise.all([outcomeOf(recover(operator)), outcomeOf(recover(operator))]);
    expect(outcomes.toSorted()).toEqual(['forbidden', 'ok']);
    expect(await outcomeOf(operator.call(getUserInfo, {}))).toBe('unauthenticated');
    const { outcome } = await server.anonymous(signIn, { email: operator.email, password: NEW_PASSWORD });
    expect(outcome).toBe('authenticated');
  });

  test('can name any one account, and expires', async () => {
    const { userId, email } = await server.addUser();
    const token = newToken(email);
    expect((await server.anonymous(api.listRecoverable, { token })).Accounts).toEqual([
      { UserId: userId, Email: email },
    ]);
    server.advanceClock(31 * 60_000);
    await expect(server.anonymous(api.listRecoverable, { token })).rejects.toThrow('used or has expired');
  });
});

test('the database holds no token, key, code or password that could be used', async () => {
  const user = await addUserWithPassword(server);
  const { Secret, RecoveryCodes } = await turnOnMfa(server, user);
  const secrets = [
    PASSWORD,
    Secret,
    user.token,
    RecoveryCodes[0]!,
    RecoveryCodes[0]!.replaceAll('-', ''),
    (await server.anonymous(signIn, user.credentials)).token,
    (await user.call(createApiKey, { name: 'CI' })).Key,
    (await issueResetCode(server.services, server.services.db, user)).code!,
    (await invited('dumped@example.test')).password,
  ];
  const dump = await dumpOf(server);
  expect(dump).toContain(user.email);
  expect(secrets.filter((secret) => dump.includes(secret))).toEqual([]);
});
