import { afterAll, describe, expect, test } from 'vitest';
import {
  addUserWithPassword,
  clientWith,
  dumpOf,
  NEW_PASSWORD,
  outcomeOf,
  PASSWORD,
} from '../../../../test/support/accounts.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { startSmtp } from '../../../../test/support/smtp.ts';
import { createApiKey } from '../../../contract/people/auth/account.ts';
import { getUserInfo, signIn } from '../../../contract/people/auth/endpoints.ts';
import * as api from '../../../contract/people/auth/sign-in.ts';
import { queueMail, sendMail } from '../../platform/mail/mail.ts';

const smtp = await startSmtp();
afterAll(() => smtp.stop());
const server = useTestServer({ smtpUrl: smtp.url, signUp: 'on' });

describe('mail', () => {
  const mailTo = (to: string) => ({ to, subject: 'Hello', text: 'Hello' });

  test('goes out only if its transaction commits, and again after a passing refusal but not a final one', async () => {
    const { services } = server;
    const failing = services.db.transaction().execute(async (tx) => {
      await queueMail(services, tx, mailTo('undone@example.test'));
      throw new Error('Changed my mind');
    });
    await expect(failing).rejects.toThrow('Changed my mind');

    smtp.refusals.set('gone@example.test', [550]).set('busy@example.test', [451]);
    for (const to of smtp.refusals.keys()) await queueMail(services, services.db, mailTo(to));
    services.jobs.wake(sendMail);
    await smtp.nextMail('busy@example.test');
    expect(smtp.unread).toEqual([]);
    await expect.poll(() => dumpOf(server)).not.toMatch(/send-mail.*,(created|retry|active),/);
    expect(smtp.unread).toEqual([]);
  });
});

describe('password reset', () => {
  async function codeFor({ email }: { email: string }) {
    await server.anonymous(api.requestReset, { email });
    return smtp.read(email, 'Reset code');
  }

  const reset = ({ email }: { email: string }, code: string) =>
    outcomeOf(server.anonymous(api.resetPassword, { email, code, password: NEW_PASSWORD }));

  test('a code works once, for its own account, and ends sign-ins and API keys', async () => {
    const [user, other] = [await addUserWithPassword(server), await addUserWithPassword(server)];
    const key = clientWith(server, { token: (await user.call(createApiKey, { name: 'CI' })).Key });
    await key(getUserInfo, {});
    const code = await codeFor(user);

    expect(await reset(other, code)).toBe('invalid_input');
    expect((await Promise.all([reset(user, code), reset(user, code)])).toSorted()).toEqual([
      'invalid_input',
      'ok',
    ]);
    for (const call of [user.call, key])
      expect(await outcomeOf(call(getUserInfo, {}))).toBe('unauthenticated');
    expect(await outcomeOf(server.anonymous(signIn, user.credentials))).toBe('wrong_credentials');
    expect(await outcomeOf(server.anonymous(signIn, { ...user.credentials, password: NEW_PASSWORD }))).toBe(
      'ok',
    );
  });

  test('a code dies of a newer one, of five wrong guesses, and of age', async () => {
    const user = await addUserWithPassword(server);
    const [replaced, guessedAt] = [await codeFor(user), await codeFor(user)];
    const guesses = await Promise.all([replaced, '1', '2', '3', '4'].map((code) => reset(user, code)));
    expect([...guesses, await reset(user, guessedAt)]).toEqual(Array(6).fill('invalid_input'));

    const old = await codeFor(user);
    server.advanceClock(61 * 60_000);
    expect(await reset(user, old)).toBe('invalid_input');
    expect(await reset(user, await codeFor(user))).toBe('ok');
  });

  test('the replies, and the limit of five mails an hour, are the same with and without an account', async () => {
    async function replies(email: string) {
      const seen = [];
      for (let count = 0; count < 6; count++)
        seen.push(await server.anonymous(api.requestReset, { email }).catch(String));
      return [
        ...seen,
        await server.anonymous(api.resetPassword, { email, code: '1', password: PASSWORD }).catch(String),
      ];
    }
    const user = await addUserWithPassword(server);
    const forNobody = await replies('nobody@example.test');
    expect(await replies(user.email)).toEqual(forNobody);
    expect(forNobody.slice(4, 6)).toEqual([
      { result: 'success' },
      expect.stringContaining('Too many emails'),
    ]);

    for (let count = 0; count < 5; count++) await smtp.nextMail(user.email);
    expect(smtp.unread).toEqual([]);
  });
});

describe('sign-up', () => {
  const person = { email: 'new@example.test', name: 'Ada Byron', agreeToTerms: true };

  test('needs the terms agreed, and makes a community organisation that may not use this machine', async () => {
    await expect(server.anonymous(api.signUp, { ...person, agreeToTerms: false })).rejects.toThrow(
      'You must agree to the terms of service and privacy policy.',
    );
    await server.anonymous(api.signUp, person);
    const password = await smtp.read(person.email, 'Temporary password');
    const half = clientWith(server, await server.anonymous(signIn, { ...person, password }));
    const call = clientWith(server, await half(api.chooseFirstPassword, { password: PASSWORD }));
    expect(await call(getUserInfo, {})).toMatchObject({
      Profile: { Name: 'Ada Byron' },
      Customer: { product: 'community' },
      HostingSetup: { Hosting: false },
      abilities: { canLaunchRanges: true, canOperate: false },
    });
  });

  test('says when its mail is refused, alike with and without an account, and can then be tried again', async () => {
    const [known, email] = [(await addUserWithPassword(server)).email, 'typo@example.test'];
    smtp.refusals.set(known, [550]).set(email, [550, 451]);
    const attempt = (address: string) => server.anonymous(api.signUp, { ...person, email: address });
    for (const address of [known, email])
      await expect(attempt(address)).rejects.toThrow('Mail to this address was refused');
    expect(await outcomeOf(attempt(email))).toBe('not_ready');
    await attempt(email);
    expect((await smtp.nextMail(email)).subject).toBe('Your invitation to Tiltyard');
  });

  test('with an address that has an account, it tells only that mailbox, and changes nothing', async () => {
    const user = await addUserWithPassword(server);
    expect(await server.anonymous(api.signUp, { ...person, name: 'Impostor', email: user.email })).toEqual({
      result: 'success',
    });
    expect((await smtp.nextMail(user.email)).subject).toBe('You already have a Tiltyard account');
    expect(await outcomeOf(server.anonymous(signIn, user.credentials))).toBe('ok');
    expect(
      await server.services.db
        .selectFrom('organisations')
        .select('id')
        .where('name', '=', 'Impostor')
        .execute(),
    ).toEqual([]);
  });
});
