import { afterEach, describe, expect, test } from 'vitest';
import { blankRange, ended, finished, openRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, snapshotOf, templateOf } from '../../../../test/support/templates.ts';
import * as api from '../../../contract/library/templates/endpoints.ts';
import { inviteUsers } from '../../../contract/people/users/endpoints.ts';
import { createImage, deleteImage } from '../../../contract/ranges/images/custom.ts';
import {
  deleteRange,
  getSshKey,
  launchRange,
  setPower,
} from '../../../contract/ranges/lifecycle/endpoints.ts';
import * as scripts from '../../../contract/ranges/scripts/endpoints.ts';
import { revertToSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { deleteSystem, getImages } from '../../../contract/ranges/systems/endpoints.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import { putReadme, storeMarkdown } from '../../ranges/documents/readmes.ts';
import { deliverShares } from './sharing.ts';

const server = useTestServer();
afterEach(() => void (server.provider.before = undefined));

async function setUp() {
  const user = await server.addUser({ isCreator: true });
  const range = await blankRange(user.call);
  const web = await range.add({ Name: 'web', Attacker: true, Type: 'medium' });
  return { ...user, range, VpcId: range.VpcId, web };
}

const listed = async ({ call }: Pick<TestUser, 'call'>, name: string) =>
  (await call(api.listTemplates, {})).templates.filter((template) => template.name === name);
const specOf = (rangeId: string, systemId: string) => server.provider.system(rangeId, systemId)!.spec;
const savesIn = (id: string) =>
  server.provider.calls.filter(({ verb, rangeId }) => verb === 'saveDisks' && rangeId === id);

test('a template outlives its range, and its copies have its network, disks, credentials and documents with fresh keys', async () => {
  const { call, range, VpcId, web } = await setUp();
  await putReadme(server.services.db, VpcId, 'student', await storeMarkdown(server.services, '# Brief'));
  const login = { Protocol: 'SSH', Username: 'ada', Password: 'secret' } as const;
  await call(saveCredentials, { VpcId, InstanceId: web, Console: login, Cached: [login] });
  const source = await range.read();
  const { hostKey, authorizedKey } = specOf(VpcId, web);
  const id = await templateOf(call, VpcId);
  await finished(call, call(deleteRange, { vpcId: VpcId }));

  const copy = await rangeFrom(call, id, { Name: 'Copy' });
  const details = await copy.read();
  const shape = ({ Subnets, Systems }: typeof source) => [
    Subnets.map(({ Id: _id, ...subnet }) => subnet),
    Systems.map(({ Hostname, IpAddress, Attacker, Type }) => ({ Hostname, IpAddress, Attacker, Type })),
  ];
  expect(details.Systems[1]).toMatchObject({
    Guacamole: { Username: 'ada' },
    CredCaching: [{ Username: 'ada' }],
  });
  expect(shape(details)).toEqual(shape(source));
  expect(details.LaunchInfo).toMatchObject({
    Template: id,
    TemplateName: 'Test template',
    TemplateVersion: 1,
  });
  expect(await (await fetch(details.Markdown.Student.URL)).text()).toBe('# Brief');

  const spec = specOf(copy.VpcId, (await copy.systemIds())[0]!);
  expect(server.provider.disks).toContain(spec.savedDiskId);
  expect(spec.hostKey).not.toBe(hostKey);
  expect(spec.authorizedKey).not.toBe(authorizedKey);
  expect((await call(api.getTemplate, { id })).Template.resources).toEqual({
    RAM: { usage: 2 },
    vCPU: { usage: 2 },
  });
});

test('`original` copies nothing, and resets a range after its template is deleted', async () => {
  const { call, VpcId } = await setUp();
  const id = await templateOf(call, VpcId);
  const copy = await rangeFrom(call, id);
  const [system] = (await copy.systemIds()) as [string];
  const { savedDiskId } = specOf(copy.VpcId, system);
  expect(savesIn(copy.VpcId)).toEqual([]);

  await finished(call, call(deleteSystem, { VpcId: copy.VpcId, InstanceId: system }));
  await copy.add({ Name: 'extra' });
  await call(api.deleteTemplate, { id });
  await finished(call, call(revertToSnapshot, { VpcId: copy.VpcId, SnapId: 'original' }));
  expect(await copy.systemIds()).toEqual([system]);
  expect(specOf(copy.VpcId, system).savedDiskId).toBe(savedDiskId);

  await finished(call, call(deleteRange, { vpcId: copy.VpcId }));
  await expect.poll(() => server.provider.disks).not.toContain(savedDiskId);
});

test('a pending template cannot be launched, and fails if its range is deleted first', async () => {
  const user = await setUp();
  const { call, range, VpcId, web } = user;
  const { reached } = server.provider.hold(({ verb }) => verb === 'saveDisks');
  const { TemplateId } = await call(api.createTemplate, { vpcId: VpcId, name: 'Slow' });
  await reached;
  expect((await range.system(web)).State).toBe('templating');
  expect(await listed(user, 'Slow')).toMatchObject([{ pending: true }]);
  await expect(call(launchRange, { LabId: TemplateId })).rejects.toThrow('still being made');

  await finished(call, call(deleteRange, { vpcId: VpcId }));
  expect(await listed(user, 'Slow')).toMatchObject([
    { state: 'failed', failure: expect.stringContaining('deleted') },
  ]);
});

test('Update Range moves to the newest version, and keeps the id and the key', async () => {
  const { call, range, VpcId } = await setUp();
  const templateId = await templateOf(call, VpcId);
  const copy = await rangeFrom(call, templateId);
  await copy.add({ Name: 'mine' });
  await snapshotOf(call, copy.VpcId);
  const key = () => call(getSshKey, { VpcId: copy.VpcId, Type: 'pub' });
  const keyBefore = await key();
  await range.add({ Name: 'db' });
  await templateOf(call, VpcId, { templateId });

  expect(await call(api.previewUpdate, { VpcId: copy.VpcId })).toMatchObject({
    FromVersion: 1,
    ToVersion: 2,
    Replaced: ['web'],
    Removed: ['mine'],
    Added: ['db'],
    Snapshots: 1,
  });
  await expect(call(api.updateRange, { VpcId: copy.VpcId, Version: 1 })).rejects.toMatchObject({
    code: 'conflict',
  });
  await finished(call, call(api.updateRange, { VpcId: copy.VpcId, Version: 2 }));

  expect(await copy.read()).toMatchObject({
    State: 'Running',
    Systems: [{ AdminBox: true }, { Hostname: 'web' }, { Hostname: 'db' }],
    Snapshots: [{ SnapId: 'original' }],
    LaunchInfo: { TemplateVersion: 2 },
  });
  expect([...server.provider.ranges.get(copy.VpcId)!.systems.keys()].toSorted()).toEqual(
    (await copy.systemIds()).toSorted(),
  );
  expect(await key()).toEqual(keyBefore);

  await call(api.deleteTemplate, { id: templateId, version: 1 });
  await expect(call(api.deleteTemplate, { id: templateId, version: 2 })).rejects.toThrow(
    'at least one version',
  );
});

test('a locked template gives Legacy ranges', async () => {
  const { call, VpcId } = await setUp();
  const copy = await rangeFrom(call, await templateOf(call, VpcId, { locked: true }));
  expect((await copy.read()).Legacy).toBe(true);
  await expect(copy.beginAdding()).rejects.toThrow('legacy range');
});

describe('launch scripts', () => {
  test('an order that goes round in a circle is refused', async () => {
    const { call, range, VpcId, web } = await setUp();
    const [db, mail] = [await range.add({ Name: 'db' }), await range.add({ Name: 'mail' })];
    const save = (InstanceId: string, After: string[]) =>
      call(scripts.saveScript, { VpcId, InstanceId, After, Source: 'true' });
    await save(web, [db]);
    await save(db, [mail]);
    for (const After of [[web], [mail]])
      await expect(save(mail, After)).rejects.toThrow('wait for each other');
    await expect(save(mail, ['i-unknown'])).rejects.toThrow('no such system');
  });

  test.each([['A-B'], ['1st'], ['a b'], ['$(id)'], ['__proto__'], ['SAME', 'SAME']])(
    'the parameter name %s is refused',
    async (...names) => {
      const { call } = await server.addUser({ isCreator: true });
      const { VpcId } = await blankRange(call);
      const Parameters = names.map((Name) => ({ Name }));
      await expect(call(scripts.saveParameters, { VpcId, Parameters })).rejects.toMatchObject({
        code: 'invalid_input',
      });
    },
  );

  test('a system that is stopped before its script has run leaves its range without an `original`', async () => {
    const { call, VpcId, web } = await setUp();
    await call(scripts.saveScript, { VpcId, InstanceId: web, Source: 'true' });
    const LabId = await templateOf(call, VpcId);
    const { reached } = server.provider.hold(({ verb }) => verb === 'awaitSystem');
    const copy = await openRange(call, (await call(launchRange, { LabId })).VpcId);
    await reached;
    await finished(call, call(setPower, { VpcId: copy.VpcId, Power: 'off' }));
    await expect
      .poll(async () => (await copy.read()).Snapshots[0]!.Failure)
      .toBe('web did not finish launching');
    expect(savesIn(copy.VpcId)).toEqual([]);
  });

  test('a copy gets the scripts and the given values, and has no `original` while a script has failed', async () => {
    const { call, VpcId, web } = await setUp();
    await call(scripts.saveScript, { VpcId, InstanceId: web, Source: 'echo "$TEAM"' });
    await call(scripts.saveParameters, {
      VpcId,
      Parameters: [{ Name: 'TEAM', Value: 'red', Description: 'Who plays' }],
    });
    const LabId = await templateOf(call, VpcId);
    await expect(call(launchRange, { LabId, Variables: { TAEM: 'blue' } })).rejects.toThrow(
      'no parameter "TAEM"',
    );

    // Nothing listens in a fake system, so the script fails.
    const started = await call(launchRange, { LabId, Variables: { TEAM: 'blue' } });
    expect((await ended(call, started)).Status).toBe('failed');
    expect(await (await openRange(call, started.VpcId)).read()).toMatchObject({
      LaunchScriptParams: [{ Name: 'TEAM', Value: 'blue', Description: 'Who plays' }],
      Systems: [
        {},
        { LaunchScript: { Result: 'failed', OutputId: expect.any(String) }, OriginalSnap: 'needed' },
      ],
      Snapshots: [{ Failure: 'web did not finish launching' }],
    });
  });
});

test("a custom image is the organisation's own, and deleting it spares the systems made from it", async () => {
  const { call, range, VpcId, web } = await setUp();
  const { ImageId } = await finished(call, call(createImage, { VpcId, InstanceId: web, Name: 'Hardened' }));
  expect((await call(getImages, { VpcId })).Images.at(-1)).toMatchObject({
    Id: ImageId,
    Category: 'Custom',
    Pending: false,
  });
  await expect(range.beginAdding({ ImageId, DiskSize: 2 })).rejects.toThrow('at least 8 GB');

  const stranger = await setUp();
  expect((await stranger.call(getImages, {})).Images.map(({ Id }) => Id)).not.toContain(ImageId);
  await expect(stranger.range.beginAdding({ ImageId })).rejects.toThrow('no such image');

  const clone = await range.add({ ImageId });
  await call(deleteImage, { ImageId });
  await finished(call, call(revertToSnapshot, { VpcId, InstanceId: clone, SnapId: 'original' }));
  expect(server.provider.disks).toContain(specOf(VpcId, clone).savedDiskId);
});

describe('sharing', () => {
  test('with the organisation and with everyone lets others launch, and not edit', async () => {
    const { call, VpcId, organisationId } = await setUp();
    const id = await templateOf(call, VpcId, { name: 'Open' });
    const colleague = await server.addUser({ organisationId, isCreator: true });
    const stranger = await server.addUser({ isManager: true });
    const seenBy = async () => [
      (await listed(colleague, 'Open')).length,
      (await listed(stranger, 'Open')).length,
    ];

    expect(await seenBy()).toEqual([0, 0]);
    await expect(colleague.call(launchRange, { LabId: id })).rejects.toThrow('Could not access template');
    await call(api.shareTemplate, { id, shared: true });
    expect(await seenBy()).toEqual([1, 0]);
    await call(api.shareTemplate, { id, isPublic: true, emails: ['someone@example.test'] });
    expect(await seenBy()).toEqual([1, 1]);

    const theirs = await rangeFrom(stranger.call, id);
    expect((await stranger.call(api.getTemplate, { id })).Template.SharedWith).toEqual([]);
    for (const other of [colleague, stranger])
      await expect(other.call(api.editTemplate, { id, name: 'Mine' })).rejects.toMatchObject({
        code: 'forbidden',
      });
    await expect(call(api.deleteTemplate, { id })).rejects.toThrow('Public templates cannot be deleted');

    await call(api.shareTemplate, { id, isPublic: false });
    expect(await seenBy()).toEqual([1, 0]);
    await expect(stranger.call(api.updateRange, { VpcId: theirs.VpcId })).rejects.toThrow('no longer shared');
  });

  test('by email gives a copy, which the link leads to and a revocation takes back', async () => {
    const { call, VpcId } = await setUp();
    const id = await templateOf(call, VpcId, { name: 'Gift' });
    const friend = await server.addUser({ isCreator: true });
    await call(api.shareTemplate, { id, emails: [friend.email.toUpperCase(), friend.email] });
    await expect.poll(() => listed(friend, 'Gift')).toMatchObject([{ state: 'ready' }]);
    expect((await friend.call(api.getTemplate, { id })).Template).toMatchObject({
      Id: expect.not.stringMatching(id),
      Own: true,
    });
    const theirs = await rangeFrom(friend.call, id);

    await call(api.revokeTemplateAccess, { id, email: friend.email });
    expect(await listed(friend, 'Gift')).toEqual([]);
    await finished(friend.call, friend.call(revertToSnapshot, { VpcId: theirs.VpcId, SnapId: 'original' }));
  });

  test("inviting someone's address does not bring a manager what is shared with it", async () => {
    const { call, VpcId } = await setUp();
    const id = await templateOf(call, VpcId, { name: 'Exam' });
    const outsider = await server.addUser({ isManager: true });
    const emails = ['examiner@example.test'];
    await outsider.call(inviteUsers, { emails });
    await call(api.shareTemplate, { id, emails });
    await deliverShares(server.services);
    expect(await listed(outsider, 'Exam')).toEqual([]);
  });

  test('an address without an account gets its copy later, and keeps it when the source is deleted', async () => {
    const { call, VpcId } = await setUp();
    const id = await templateOf(call, VpcId, { name: 'Later' });
    await call(api.shareTemplate, { id, emails: ['newcomer@example.test'] });
    const newcomer = await server.addUser({ email: 'newcomer@example.test', isCreator: true });
    await deliverShares(server.services);
    await call(api.deleteTemplate, { id });

    const [copy] = await listed(newcomer, 'Later');
    expect((await (await rangeFrom(newcomer.call, copy!.id)).read()).State).toBe('Running');
  });
});
