import { afterAll, expect, onTestFinished, test } from 'vitest';
import { addUserWithPassword, dumpOf, NEW_PASSWORD, outcomeOf } from '../../../../test/support/accounts.ts';
import { anEvent } from '../../../../test/support/events.ts';
import { freePort } from '../../../../test/support/scratch.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { startSmtp } from '../../../../test/support/smtp.ts';
import { addParticipant, addTeam, importParticipants } from '../../../contract/exercises/events/teams.ts';
import { createOrganisation, inviteManager } from '../../../contract/installation/operator/endpoints.ts';
import { signIn } from '../../../contract/people/auth/endpoints.ts';
import { requestReset, resetPassword } from '../../../contract/people/auth/sign-in.ts';
import * as api from '../../../contract/people/users/endpoints.ts';

const smtp = await startSmtp();
afterAll(() => smtp.stop());
const server = useTestServer({ smtpUrl: smtp.url });

function useMailServer(smtpUrl: string) {
  Object.assign(server.services.config, { smtpUrl });
  onTestFinished(() => void Object.assign(server.services.config, { smtpUrl: smtp.url }));
}

const signsIn = async (email: string, password: string) =>
  expect((await server.anonymous(signIn, { email, password })).outcome).toBe('newPasswordRequired');

test('every call that invites mails the password, or else gives it to the sender with the reason', async () => {
  const { eventId, manager } = await anEvent(server);
  const operator = await server.addUser({ isManager: true, isOperator: true });
  const { OrganisationId } = await operator.call(createOrganisation, {
    Name: 'A',
    product: 'pro',
    LocalHost: false,
    email: 'a@mail.test',
  });
  const ways: Record<string, (email: string) => Promise<any>> = {
    users: (email) => manager.call(api.inviteUsers, { emails: [email] }),
    participant: (email) => manager.call(addParticipant, { eventId, email }),
    team: (email) => manager.call(addTeam, { eventId, name: email.split('@')[0]!, emails: [email] }),
    list: (email) => manager.call(importParticipants, { eventId, list: email }),
    organisation: (email) =>
      operator.call(createOrganisation, { Name: email, product: 'pro', LocalHost: false, email }),
    manager: (email) => operator.call(inviteManager, { OrganisationId, email }),
  };
  for (const [way, call] of Object.entries(ways)) {
    const invite = (email: string) =>
      call(email).then((reply) => reply.invites?.[0] ?? reply.invite ?? reply);
    const [good, bad] = [`${way}@mail.test`, `${way}-gone@mail.test`];
    smtp.refusals.set(bad, [550]);

    const refused = await invite(bad);
    expect(refused.mailFailure, way).toMatch(/^The mail server refused the mail.*550/);
    await signsIn(bad, refused.temporaryPassword);
    expect(Object.keys(await invite(good)).filter((key) => key !== 'result')).toEqual(['userId', 'email']);
    await signsIn(good, await smtp.read(good, 'Temporary password'));
  }
});

test('one refusal costs no other mail, and a passing one is tried again from a sealed job', async () => {
  const { call } = await server.addUser({ isManager: true });
  const emails = ['fine', 'gone', 'busy', 'also'].map((name) => `${name}@class.test`);
  smtp.refusals.set(emails[1]!, [550, 550]).set(emails[2]!, [451]);
  const { invites } = await call(api.inviteUsers, { emails });
  expect(invites.map(({ temporaryPassword }) => Boolean(temporaryPassword))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect(await dumpOf(server)).not.toContain(invites[2]!.temporaryPassword);
  expect(await smtp.read(emails[2]!, 'Temporary password')).toBe(invites[2]!.temporaryPassword);

  const again = await call(api.reinviteUser, invites[1]!);
  expect(again.mailFailure).toContain('550');
  await signsIn(again.email, again.temporaryPassword!);
});

test('a reset code is mailed, or else given to the manager with the reason', async () => {
  const { userId, email, organisationId } = await addUserWithPassword(server);
  const { call } = await server.addUser({ isManager: true, organisationId });
  expect((await call(api.resetUserPassword, { userId })).code).toBeUndefined();
  expect(await smtp.read(email, 'Reset code')).toMatch(/^\d{8}$/);

  smtp.refusals.set(email, [550]);
  const { code, mailFailure } = await call(api.resetUserPassword, { userId });
  expect(mailFailure).toContain('550');
  const reset = server.anonymous(resetPassword, { email, code: code!, password: NEW_PASSWORD });
  expect(await outcomeOf(reset)).toBe('ok');
});

test('a mail server that is down is reported, and alike for a reset with and without an account', async () => {
  useMailServer(`smtp://127.0.0.1:${await freePort()}`);
  const { call, email } = await server.addUser({ isManager: true });
  const { invites } = await call(api.inviteUsers, { emails: ['one@down.test', 'two@down.test'] });
  expect(invites).toMatchObject(
    Array(2).fill({
      temporaryPassword: expect.any(String),
      mailFailure: expect.stringContaining('ECONNREFUSED'),
    }),
  );
  for (const address of [email, 'nobody@down.test'])
    expect(await outcomeOf(server.anonymous(requestReset, { email: address }))).toBe('not_ready');
});

test('nothing goes in clear to a server that is not named as loopback, unless the URL says so', async () => {
  // Linux connects this address to loopback.
  const url = smtp.url.replace('127.0.0.1', '0.0.0.0');
  const { call } = await server.addUser({ isManager: true });
  const invite = async (email: string) => (await call(api.inviteUsers, { emails: [email] })).invites[0]!;

  useMailServer(url);
  expect((await invite('secret@far.test')).mailFailure).toContain('no encrypted connection');
  expect(smtp.unread.filter(({ to }) => to === 'secret@far.test')).toEqual([]);
  useMailServer(`${url}?requireTLS=false`);
  expect((await invite('trusted@far.test')).mailFailure).toBeUndefined();
  await smtp.nextMail('trusted@far.test');
});
