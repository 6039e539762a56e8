import { sql } from 'kysely';
import Papa from 'papaparse';
import type { ServerChannel } from 'ssh2';
import { expect, test } from 'vitest';
import { blankRange } from '../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../test/support/server.ts';
import { answerSsh } from '../../../test/support/ssh-stand-in.ts';
import { toRequest } from '../../contract/endpoint.ts';
import { createOrganisation } from '../../contract/installation/operator/endpoints.ts';
import { AUDIT_DAYS, exportAudit, listAudit } from '../../contract/people/audit.ts';
import { signIn } from '../../contract/people/auth/endpoints.ts';
import { inviteUsers, removeUsers, resetUserPassword } from '../../contract/people/users/endpoints.ts';
import { addPermissions } from '../../contract/people/users/permissions.ts';
import { deleteRange, getSshKey } from '../../contract/ranges/lifecycle/endpoints.ts';
import { pruneAudit } from '../platform/http/audit.ts';

const server = useTestServer();

const entriesFor = async ({ call }: TestUser, input = {}) => (await call(listAudit, input)).Entries;

const wholeLog = async () =>
  JSON.stringify(await server.services.db.selectFrom('auditEntries').selectAll().execute());

test('says who did what to which thing, refusals included, and outlives both', async () => {
  const manager = await server.addUser({ isManager: true });
  const student = await server.addUser({ organisationId: manager.organisationId });
  const { VpcId: vpcId } = await blankRange(manager.call, { Name: 'Office' });
  await manager.call(addPermissions, { vpcId, userIds: [student.userId], permission: 'limited' });
  await expect(student.call(getSshKey, { VpcId: vpcId, Type: 'pem' })).rejects.toThrow('does not allow');
  await manager.call(removeUsers, { userIds: [student.userId] });
  await manager.call(deleteRange, { vpcId });

  expect(await entriesFor(manager)).toMatchObject([
    {
      Action: 'lab/delete',
      Email: manager.email,
      Target: 'Office',
      Outcome: 'success',
      Address: '127.0.0.1',
    },
    { Action: 'users/remove', Details: `userIds: ${student.email}` },
    {
      Action: 'lab/sshkey',
      Email: student.email,
      Outcome: 'forbidden',
      Details: `VpcId: ${vpcId}; Type: pem`,
    },
    {
      Action: 'lab/permissions/add',
      Details: `vpcId: ${vpcId}; userIds: ${student.email}; permission: limited`,
    },
    { Action: 'lab/launch', Details: expect.stringContaining(`VpcId: ${vpcId}; Name: Office`) },
  ]);
  expect(await entriesFor(manager, { search: 'OFFICE  delete' })).toMatchObject([{ Action: 'lab/delete' }]);
  expect(await entriesFor(manager, { outcome: 'refused' })).toMatchObject([{ Action: 'lab/sshkey' }]);

  expect(await entriesFor(await server.addUser({ isManager: true }))).toEqual([]);
  expect(await entriesFor(await server.addUser({ isOperator: true }), { search: vpcId })).toHaveLength(4);
});

test('an entry is stored before its work, so a crash in between leaves it unfinished', async () => {
  const manager = await server.addUser({ isManager: true });
  const range = await blankRange(manager.call, { Name: 'Office' });
  const InstanceId = await range.add({ Name: 'web' });
  let channel: ServerChannel | undefined;
  await answerSsh(server, InstanceId, (session) => session.on('exec', (accept) => (channel = accept())));
  const command = range.exec(InstanceId, 'rm -rf /srv');
  await expect.poll(() => channel).toBeDefined();

  const entry = { Action: 'lab/systems/exec', Email: manager.email, Target: 'Office / web' };
  expect(await entriesFor(manager, { search: 'exec' })).toMatchObject([{ ...entry, Outcome: 'unfinished' }]);
  expect(await entriesFor(manager, { outcome: 'refused' })).toEqual([]);
  channel!.exit(0);
  channel!.close();
  await command;
  expect(await entriesFor(manager, { search: 'exec' })).toMatchObject([{ ...entry, Outcome: 'success' }]);
});

test('work whose entry cannot be stored is not done', async () => {
  const manager = await server.addUser({ isManager: true });
  const range = await blankRange(manager.call);
  const { db } = server.services;
  await sql`alter table audit_entries add constraint refusing check (false) not valid`.execute(db);
  const outcome = await manager.call(deleteRange, { vpcId: range.VpcId }).catch((error) => error);
  await sql`alter table audit_entries drop constraint refusing`.execute(db);
  expect(outcome).toMatchObject({ code: 'internal' });
  expect((await range.read()).State).toBe('Running');
});

test('a failed sign-in is filed under its account, and keeps no address that has none', async () => {
  const manager = await server.addUser({ isManager: true });
  const stranger = await server.addUser();
  for (const email of [manager.email, 'P@ssw0rd'])
    await expect(server.anonymous(signIn, { email, password: 'Wrong-guess-1' })).rejects.toThrow('Incorrect');
  await expect(stranger.call(signIn, { email: manager.email, password: 'Wrong-guess-2' })).rejects.toThrow(
    'Incorrect',
  );

  const failure = { Action: 'auth/signin', Outcome: 'wrong_credentials', Details: '' };
  expect(await entriesFor(manager)).toMatchObject([failure, { ...failure, Email: manager.email }]);
  expect(await wholeLog()).not.toMatch(/ssw0rd|guess/i);
  const operator = await server.addUser({ isOperator: true });
  expect((await entriesFor(operator))[1]).toMatchObject({ ...failure, Email: '' });
});

test('keeps no secret from a reply', async () => {
  const manager = await server.addUser({ isManager: true });
  const { VpcId } = await blankRange(manager.call);
  const { invites } = await manager.call(inviteUsers, { emails: 'Ada <ada@audit.test>; bob@audit.test' });
  const { code } = await manager.call(
    resetUserPassword,
    await server.addUser({ organisationId: manager.organisationId }),
  );
  const { Key } = await manager.call(getSshKey, { VpcId, Type: 'pem' });

  expect((await entriesFor(manager, { search: 'users/invite' }))[0]?.Details).toContain(
    'ada@audit.test, bob@audit.test',
  );
  const log = await wholeLog();
  for (const secret of [invites[0]!.temporaryPassword!, code!, Key.split('\n')[2]!, manager.token])
    expect(log).not.toContain(secret);
});

test('the export holds every match, and no cell that a spreadsheet would run', async () => {
  const manager = await server.addUser({ isManager: true });
  const targets = ['=1+1', '+1', '-1', '@SUM(A1)', '=A1\nsecond line', 'Zoë, "the" range'];
  const { organisationId, email } = manager;
  const entry = { at: new Date(0), organisationId, email, address: '', outcome: 'success', details: '' };
  const rows = Array.from({ length: 2100 }, (_, index) => ({
    ...entry,
    action: index < 2050 ? 'wanted' : 'other',
    target: targets[index] ?? String(index),
  }));
  await server.services.db.insertInto('auditEntries').values(rows).execute();

  const response = await fetch(server.url + toRequest(exportAudit, { search: 'wanted' }).url, {
    headers: { authorization: `Bearer ${manager.token}` },
  });
  const { data } = Papa.parse<Record<string, string>>(await response.text(), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data).toHaveLength(2050);
  expect(data.at(-1)).toMatchObject({ Time: '1970-01-01T00:00:00.000Z', Email: email });
  expect(
    data
      .toReversed()
      .slice(0, 6)
      .map(({ Target }) => Target),
  ).toEqual(["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'=A1\nsecond line", 'Zoë, "the" range']);
  expect((await entriesFor(manager))[0]?.Action).toBe('audit/export');
});

test('entries go when they are old enough, and no sooner', async () => {
  const day = 24 * 60 * 60 * 1000;
  await expect(server.anonymous(signIn, { email: 'late@audit.test', password: 'x' })).rejects.toThrow(
    'Incorrect',
  );
  server.advanceClock((AUDIT_DAYS - 1) * day);
  await pruneAudit.run(server.services, {});
  expect(await wholeLog()).toContain('auth/signin');
  server.advanceClock(2 * day);
  await pruneAudit.run(server.services, {});
  expect(await wholeLog()).toBe('[]');
});

test("what an operator does to other organisations is kept from their own organisation's managers", async () => {
  const operator = await server.addUser({ isManager: true, isOperator: true });
  const manager = await server.addUser({ organisationId: operator.organisationId, isManager: true });
  const rival = {
    Name: 'Rival college',
    product: 'pro',
    LocalHost: false,
    email: 'head@rival.test',
  } as const;
  await operator.call(createOrganisation, rival);
  await expect(manager.call(createOrganisation, rival)).rejects.toThrow('does not allow');

  expect(await entriesFor(manager)).toMatchObject([{ Email: manager.email, Outcome: 'forbidden' }]);
  expect(await entriesFor(operator, { search: rival.email })).toHaveLength(2);
});
