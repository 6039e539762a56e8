// Nothing that something else needs is removed, and a confirmation is told what will be.
import { afterEach, describe, expect, test } from 'vitest';
import { documentsOf } from '../../../../test/support/documents.ts';
import { HOUR_MS } from '../../../../test/support/events.ts';
import { filesOf, SMALL_RANGE } from '../../../../test/support/range-files.ts';
import { blankRange, ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import type { Client } from '../../../contract/client.ts';
import {
  createEvent,
  deleteEvent,
  getEvent,
  updateEvent,
} from '../../../contract/exercises/events/endpoints.ts';
import {
  createScenario,
  deleteScenario,
  updateScenario,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import { applyRangeFile, launchRangeFile } from '../../../contract/library/range-files/endpoints.ts';
import * as api from '../../../contract/library/templates/endpoints.ts';
import { deleteAccount } from '../../../contract/people/auth/account.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { saveScript } from '../../../contract/ranges/scripts/endpoints.ts';
import { launch } from '../../ranges/launch/launch.ts';
import { launchOrderOf } from './launch.ts';
import { deliverShares } from './sharing.ts';
import { holdTemplate } from './versions.ts';

const server = useTestServer();
afterEach(() => void (server.provider.before = undefined));

async function aBuilder(organisationId?: string) {
  const user = await server.addUser({ isManager: true, organisationId });
  const range = await blankRange(user.call);
  await range.add({ Name: 'web' });
  return { ...user, VpcId: range.VpcId };
}

async function eventWith(call: Client, templateId: string) {
  const at = (hours: number) => new Date(server.services.now().getTime() + hours * HOUR_MS).toISOString();
  const { EventId: eventId } = await call(createEvent, { name: 'Cup', start: at(0), end: at(1) });
  await call(updateEvent, { eventId, templateId });
  return eventId;
}

const templateAs = async (call: Client, id: string) => (await call(api.getTemplate, { id })).Template;

async function readmeOf(call: Client, scope: DocumentScope) {
  const documents = documentsOf(call, scope);
  return documents.read((await documents.list()).Markdown.Student.ID);
}

test('a template is not deleted from under an event or a scenario', async () => {
  const { call, VpcId } = await aBuilder();
  const id = await templateOf(call, VpcId);
  const eventId = await eventWith(call, id);
  const { ScenarioId } = await call(createScenario, { name: 'Drill' });
  await call(updateScenario, { id: ScenarioId, templateId: id });

  await expect(call(api.deleteTemplate, { id })).rejects.toThrow(
    'used by the event Cup and the scenario Drill',
  );
  await call(deleteEvent, { eventId });
  expect((await call(api.listTemplates, {})).templates).toMatchObject([{ usedBy: ['the scenario Drill'] }]);
  await call(deleteScenario, { id: ScenarioId });
  await call(api.deleteTemplate, { id });
});

test('an account is not deleted while other organisations need its template', async () => {
  const { call, VpcId } = await aBuilder(await server.addOrganisation({ product: 'community' }));
  const id = await templateOf(call, VpcId, { name: 'Gift' });
  await call(api.shareTemplate, { id, isPublic: true });
  const leave = () => call(deleteAccount, { withOrganisation: true });
  await expect(leave()).rejects.toThrow('Gift is public');

  await eventWith((await server.addUser({ isManager: true })).call, id);
  await call(api.shareTemplate, { id, isPublic: false });
  for (const remove of [leave, () => call(api.deleteTemplate, { id })])
    await expect(remove()).rejects.toThrow("another organisation's event");
  server.advanceClock(2 * HOUR_MS);
  await leave();
});

describe('a copy shared by email', () => {
  async function shared() {
    const [owner, friend] = [await aBuilder(), await aBuilder()];
    const id = await templateOf(owner.call, owner.VpcId);
    async function share() {
      const reply = await owner.call(api.shareTemplate, { id, emails: [friend.email] });
      await deliverShares(server.services);
      return reply;
    }
    const revoke = () => owner.call(api.revokeTemplateAccess, { id, email: friend.email });
    return { owner, friend, id, share, revoke };
  }

  test("is not revoked from under its owner's event, and keeps their own versions", async () => {
    const { owner, friend, id, share, revoke } = await shared();
    await share();
    const copyId = (await templateAs(friend.call, id)).Id;
    const eventId = await eventWith(friend.call, copyId);
    await expect(revoke()).rejects.toThrow("used by another organisation's event");
    expect((await templateAs(owner.call, id)).SharedWith).toEqual([{ email: friend.email }]);

    await templateOf(friend.call, friend.VpcId, { templateId: copyId });
    await revoke();
    expect((await templateAs(friend.call, copyId)).Versions).toMatchObject([{ Version: 2 }]);
    expect(await friend.call(getEvent, { eventId })).toMatchObject({ TemplateId: copyId });
  });

  test('that failed shows as failed, and is made when it is shared again with room for it', async () => {
    const { owner, friend, id, share } = await shared();
    const limit = (storageLimitGb: number | null) =>
      server.services.db
        .updateTable('organisations')
        .set({ storageLimitGb })
        .where('id', '=', friend.organisationId)
        .execute();
    await limit(1e-12);
    await share();
    expect((await templateAs(owner.call, id)).SharedWith).toEqual([{ email: friend.email, failed: true }]);
    await expect(share()).rejects.toThrow('still has no room');

    await limit(null);
    expect(await share()).toMatchObject({ AlreadyShared: [] });
    expect((await friend.call(api.listTemplates, {})).templates).toMatchObject([{ state: 'ready' }]);
    expect(await share()).toMatchObject({ AlreadyShared: [friend.email] });
  });
});

describe('a version', () => {
  test('has documents of its own', async () => {
    const { call, VpcId, organisationId } = await aBuilder();
    const write = (scope: DocumentScope, text: string) => documentsOf(call, scope).write('student', text);
    await write({ vpcId: VpcId }, 'first');
    const templateId = await templateOf(call, VpcId);
    await write({ templateId }, 'first, mended');
    await write({ vpcId: VpcId }, 'second');
    await templateOf(call, VpcId, { templateId });
    expect(await readmeOf(call, { templateId })).toBe('second');

    const order = launchOrderOf(await holdTemplate(server.services.db, templateId, 1), organisationId, {});
    const team = await launch(server.services, {
      ...order,
      userId: null,
      columns: { ...order.columns, name: 'Team', description: '' },
    });
    expect(await readmeOf(call, { vpcId: team.VpcId })).toBe('first, mended');

    await call(api.deleteTemplate, { id: templateId, version: 2 });
    expect(await readmeOf(call, { templateId })).toBe('first, mended');
    expect(await readmeOf(call, { vpcId: (await rangeFrom(call, templateId)).VpcId })).toBe('first, mended');
  });

  test('changes nothing about its template until it is saved', async () => {
    const { call, VpcId } = await aBuilder();
    await documentsOf(call, { vpcId: VpcId }).write('student', 'old');
    const templateId = await templateOf(call, VpcId, { name: 'Old' });
    await documentsOf(call, { vpcId: VpcId }).write('student', 'new');
    const version = { templateId, name: 'New', description: 'Changed', locked: true };

    server.provider.before = ({ verb }) => {
      if (verb === 'saveDisks') throw new Error('The disk is full');
    };
    expect((await ended(call, await call(api.createTemplate, { vpcId: VpcId, ...version }))).Status).toBe(
      'failed',
    );
    expect(await templateAs(call, templateId)).toMatchObject({ Name: 'Old', Description: '', Locked: false });
    expect(await readmeOf(call, { templateId })).toBe('old');

    server.provider.before = undefined;
    await templateOf(call, VpcId, version);
    expect(await templateAs(call, templateId)).toMatchObject({
      Name: 'New',
      Description: 'Changed',
      Locked: true,
    });
  });
});

const FILE = `${SMALL_RANGE.replace('light', 'light, console: { username: ada, password: x }')}
parameters: { zone: one.test, empty: '' }
domain: '{{zone}}'
readme: { text: 'At {{zone}}', parameters: true }
`;

async function aTemplateFromFile() {
  const { call } = await server.addUser({ isManager: true });
  const { VpcId = '', OperationId = '' } = await call(launchRangeFile, {
    Files: filesOf({ 'range.yaml': FILE }),
  });
  await ended(call, { OperationId });
  return { call, id: await templateOf(call, VpcId) };
}

test("Update Range's preview lists all that is lost, and nothing that stays", async () => {
  const { call, id } = await aTemplateFromFile();
  const copy = await rangeFrom(call, id, { Variables: { zone: 'two.test' } });
  const { VpcId } = copy;
  const lost = async () =>
    Object.fromEntries(
      (await call(api.previewUpdate, { VpcId })).Lost.map(({ What, Names }) => [What, Names]),
    );
  expect(await lost()).toEqual({});

  const changed =
    `${FILE.replace('password: x', 'password: y').replace('empty', 'mine').replace('0/24', '0/24, inbound: []')}
dnsServers: [10.10.0.53]
vpn: { admin: { domains: [one.test] } }
apps: [{ name: Site, url: 'http://box/' }]
`.replace('light', 'light, attacker: true');
  const { OperationId = '' } = await call(applyRangeFile, {
    VpcId,
    Files: filesOf({ 'range.yaml': changed }),
  });
  await ended(call, { OperationId });
  await call(saveScript, { VpcId, InstanceId: (await copy.systemIds())[0]!, Source: 'true' });
  await documentsOf(call, { vpcId: VpcId }).upload('notes');
  expect(await lost()).toEqual({
    'Subnets and their rules': ['Lab'],
    'DHCP settings': ['DNS servers 10.10.0.53'],
    'VPN DNS settings': ['admin domains one.test'],
    'Settings of systems': ['box'],
    Apps: ['Site'],
    'Launch scripts': ['box'],
    Credentials: ['ada on box'],
    Parameters: ['mine'],
    Documents: ['notes.txt'],
  });
  await finished(call, call(api.updateRange, { VpcId }));
  expect(await lost()).toEqual({});
});

test('a template names the secrets that sharing it gives away', async () => {
  const { call, id } = await aTemplateFromFile();
  expect((await templateAs(call, id)).Reveals).toEqual({
    Logins: ['ada on box (password)'],
    Parameters: ['zone'],
    PlaybookVariables: [],
    Scripts: [],
    Disks: ['box'],
  });
});
