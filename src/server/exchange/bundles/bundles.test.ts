import { Readable } from 'node:stream';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { edited, fetchBundle, openBundle, sendBundle } from '../../../../test/support/bundles.ts';
import { expectReadOrRefused, spoiltData } from '../../../../test/support/damage.ts';
import { documentsOf } from '../../../../test/support/documents.ts';
import { anEvent, HOUR_MS, TWO_FLAGS } from '../../../../test/support/events.ts';
import { playOf, sendPlaybook } from '../../../../test/support/playbooks.ts';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import * as api from '../../../contract/exchange/bundles/endpoints.ts';
import {
  getEvent,
  updateEventFlags,
  updateEventImage,
} from '../../../contract/exercises/events/endpoints.ts';
import {
  createScenario,
  listScenarios,
  updateScenario,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import { signOut } from '../../../contract/people/auth/endpoints.ts';
import { updateUser } from '../../../contract/people/users/endpoints.ts';
import { saveLaunchPlaybooks } from '../../../contract/ranges/playbooks/endpoints.ts';
import { saveParameters, saveScript } from '../../../contract/ranges/scripts/endpoints.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import { packagePath } from '../../../os/package-root.ts';
import { readInjects } from '../../exercises/model/injects.ts';
import { installScenarios } from '../../exercises/scenarios/install.ts';
import { holdTemplate } from '../../library/templates/versions.ts';
import { storedBytesOf } from '../../ranges/saved-disks/storage.ts';
import { parseManifest } from './format.ts';

const [home, away] = [useTestServer(), useTestServer()];
let author: TestUser;
let [templateId, eventId] = ['', ''];
let bundle: Buffer;

const bringIn = ({ token }: TestUser, content: Buffer, input = {}) =>
  sendBundle({ url: away.url, token }, content, input);

async function withPlaybooks(server: typeof home) {
  const user = await server.addUser({ isManager: true });
  await server.services.db
    .updateTable('organisations')
    .set({ ansiblePlaybooks: true })
    .where('id', '=', user.organisationId)
    .execute();
  return user;
}

beforeAll(async () => {
  author = await withPlaybooks(home);
  const { call } = author;
  const range = await blankRange(call);
  const { VpcId } = range;
  const [web, db] = [await range.add({ Name: 'web', Attacker: true }), await range.add({ Name: 'db' })];
  await call(saveParameters, { VpcId, Parameters: [{ Name: 'TEAM', Value: 'red' }] });
  await call(saveScript, { VpcId, InstanceId: db, Source: 'true' });
  await call(saveScript, { VpcId, InstanceId: web, Source: 'true', After: [db] });
  await call(saveCredentials, {
    VpcId,
    InstanceId: web,
    Console: { Protocol: 'SSH', Username: 'ann', Password: 'hunter2' },
  });
  const { PlaybookId } = await sendPlaybook({ url: home.url, token: author.token }, playOf('Harden', []));
  await call(saveLaunchPlaybooks, { VpcId, InstanceId: web, Playbooks: [{ PlaybookId }] });
  await documentsOf(call, { vpcId: VpcId }).write('student', '# The range');
  templateId = await templateOf(call, VpcId);

  const event = await anEvent(home, { manager: author, hours: [24, 26] });
  ({ eventId } = event);
  await event.update({ templateId, guessLimit: 7, privateScoring: true });
  await event.addTeam('Red');
  await call(updateEventImage, { eventId, ext: 'svg', data: btoa('<svg/>') });
  const ID = await documentsOf(call, { eventId }).upload('a capture', { access: 'student' });
  const flags = [
    { ...TWO_FLAGS[0]!, FlagId: 'first', Files: [{ ID }] },
    { ...TWO_FLAGS[1]!, Prerequisites: ['first'] },
  ];
  await call(updateEventFlags, { eventId, flags });
  bundle = await fetchBundle(await call(api.exportEvent, { eventId }));
});

/** Ids differ between installations, so each is replaced by the order of its first appearance. */
function withoutIds({ leftOut: _leftOut, ...manifest }: any) {
  const seen: string[] = [];
  const numbered = (id: string) => String(seen.includes(id) ? seen.indexOf(id) : seen.push(id) - 1);
  return JSON.parse(JSON.stringify(manifest).replaceAll(/\b[a-z]+-[\da-f]{20}\b/g, numbered));
}

test('an event arrives whole under new ids and another key, and exports as the same bundle', async () => {
  const reader = await withPlaybooks(away);
  const made = await bringIn(reader, await edited(bundle, () => {}));
  expect(made).toMatchObject({ Kind: 'event', LeftOut: [expect.stringContaining('teams')] });

  const { Flags, GuessLimit } = await reader.call(getEvent, { eventId: made.Id });
  expect(GuessLimit).toBe(7);
  expect(Flags![1]).toMatchObject({
    CorrectAnswers: TWO_FLAGS[1]!.CorrectAnswers,
    Prerequisites: [Flags![0]!.FlagId],
  });
  expect(await documentsOf(reader.call, { eventId: made.Id }).read(Flags![0]!.Files[0]!.ID)).toBe(
    'a capture',
  );

  const { systems } = (await holdTemplate(away.services.db, made.TemplateId!)).blueprint;
  expect(away.services.secrets.open(systems[0]!.credentials!.console!.sealedPassword!)).toBe('hunter2');
  expect(
    systems.map(({ savedDiskId }) => [away, home].map(({ provider }) => provider.disks.has(savedDiskId!))),
  ).toEqual([
    [true, false],
    [true, false],
  ]);
  expect(await storedBytesOf(away.services.db, reader.organisationId)).toBe(2 * 2 ** 30 + 'a capture'.length);

  const first = await openBundle(bundle);
  const second = await openBundle(
    await fetchBundle(await reader.call(api.exportEvent, { eventId: made.Id })),
  );
  expect(withoutIds(second.manifest)).toEqual(withoutIds(first.manifest));
  expect([...second.entries.keys()]).toEqual([...first.entries.keys()]);
});

test('an event whose start has passed arrives as one to come, and as long', async () => {
  const reader = await withPlaybooks(away);
  const past = { start: '2020-01-01T09:00:00Z', end: '2020-01-01T12:00:00Z' };
  const made = await bringIn(reader, await edited(bundle, ({ event }) => Object.assign(event, past)), {
    Name: 'Again',
  });
  const { Name, StartTime, EndTime } = await reader.call(getEvent, { eventId: made.Id });
  expect([Name, StartTime > Date.now(), EndTime - StartTime]).toEqual(['Again', true, 3 * HOUR_MS]);
  expect(made.LeftOut.at(-1)).toContain('dates');
});

const system = (manifest: any) => manifest.template.blueprint.systems[0];

const FAULTS: [string, Parameters<typeof edited>[1]][] = [
  ['Update Tiltyard here', (m) => (m.version = 2)],
  ['not a Tiltyard bundle', (m) => delete m.format],
  ['savedDiskId', (m) => (system(m).savedDiskId = 'disk-0123456789abcdef0123')],
  ['systems.0.hostname', (m) => (system(m).hostname = 'web\naddress=/#/')],
  ['No subnet holds it', (m) => (system(m).addresses = ['192.0.2.1'])],
  ['wait for each other', (m) => (m.template.blueprint.systems[1].script.after = ['web'])],
  ['ipRange', (m) => (m.template.blueprint.subnets[0].inbound[0].ipRange = '0.0.0.0/0 accept')],
  ['admin subnet', (m) => m.template.blueprint.subnets.forEach((each: any) => (each.admin = false))],
  ['no such disk', (m) => (system(m).disk = 9)],
  ['another kind of system', (m) => (system(m).kind = 'vm')],
  ['a layer that is not there', (m) => m.template.disks.disks[0].layers.push(9)],
  ['cannot be stored', (m) => (m.event.name = 'a\0b')],
  ['has no layers/1.tar.gz', (_, entries) => entries.delete('layers/1.tar.gz')],
  // These two are found only once the disks are on the host.
  ['has changed', (m, entries) => entries.set(`files/${m.exercise.picture.file}`, Buffer.from('<html>'))],
  ['not among the documents', (m) => (m.exercise.documents = [])],
];

test('a bundle that is refused says why, and leaves nothing behind', async () => {
  const reader = await withPlaybooks(away);
  const { db } = away.services;
  const disksBefore = [...away.provider.disks];
  for (const [reason, edit] of FAULTS)
    await expect(bringIn(reader, await edited(bundle, edit)), reason).rejects.toThrow(reason);
  await expect(bringIn(reader, bundle.subarray(0, -30))).rejects.toThrow('damaged');

  const creator = await away.addUser({ organisationId: reader.organisationId, isCreator: true });
  await expect(bringIn(creator, bundle)).rejects.toThrow('does not allow you to import events');
  await db
    .updateTable('organisations')
    .set({ storageLimitGb: 1 })
    .where('id', '=', reader.organisationId)
    .execute();
  await expect(bringIn(reader, bundle)).rejects.toThrow('storage limit of 1 GB');

  for (const table of ['templates', 'events', 'captures'] as const)
    expect(
      await db.selectFrom(table).select('id').where('organisationId', '=', reader.organisationId).execute(),
    ).toEqual([]);
  await expect.poll(() => [...away.provider.disks]).toEqual(disksBefore);
});

test('a manifest with any field spoilt is read or refused', async () => {
  const { manifest } = await openBundle(bundle);
  await expectReadOrRefused(
    spoiltData(manifest, ['10.10.0.0/24', '999.1.1.1/8', 'web', 0, 9]),
    parseManifest,
  );
});

test("a scenario does not take along another organisation's template", async () => {
  await home.services.db
    .updateTable('templates')
    .set({ isPublic: true })
    .where('id', '=', templateId)
    .execute();
  const { call } = await home.addUser({ isManager: true });
  const { ScenarioId: id } = await call(createScenario, { name: 'Borrowed' });
  await call(updateScenario, { id, templateId });
  await expect(call(api.exportTemplate, { id: templateId })).rejects.toMatchObject({ code: 'forbidden' });

  const made = await bringIn(
    await withPlaybooks(away),
    await fetchBundle(await call(api.exportScenario, { id })),
  );
  expect(made).toMatchObject({
    Kind: 'scenario',
    LeftOut: [expect.stringContaining('another organisation')],
  });
  expect(made.TemplateId).toBeUndefined();
});

test("a bundle's address stops working when its asker loses access, or signs out", async () => {
  const { eventId: own, manager } = await anEvent(home);
  const other = await home.addUser({ organisationId: manager.organisationId, isManager: true });
  const addressFor = async ({ call }: TestUser) => (await call(api.exportEvent, { eventId: own })).Url;
  const addresses = [await addressFor(manager), await addressFor(other)];
  const works = () => Promise.all(addresses.map(async (url) => (await fetch(url)).ok));

  expect(await works()).toEqual([true, true]);
  await manager.call(updateUser, { userId: other.userId, isManager: false });
  expect(await works()).toEqual([true, false]);
  await manager.call(signOut, {});
  expect(await works()).toEqual([false, false]);
});

test('a host that cannot move disks says so, on the way out and on the way in', async () => {
  const hosts = [home, away].map(({ provider }) =>
    vi.spyOn(provider, 'imports', 'get').mockReturnValue(undefined),
  );
  onTestFinished(() => hosts.forEach((spy) => spy.mockRestore()));
  const reader = await withPlaybooks(away);
  await expect(bringIn(reader, bundle)).rejects.toThrow("cannot take this bundle's disks");

  const diskless = await fetchBundle(await author.call(api.exportTemplate, { id: templateId }));
  const plain = await edited(diskless, ({ template }) =>
    template.blueprint.systems.forEach((each: any) =>
      Object.assign(each, { type: 't3.nano', script: undefined, playbooks: [] }),
    ),
  );
  const made = await bringIn(reader, plain);
  expect(made.LeftOut).toEqual(
    expect.arrayContaining([
      expect.stringContaining('cannot be read out'),
      expect.stringContaining('t3.nano'),
    ]),
  );
  expect(await (await rangeFrom(reader.call, made.Id)).systemIds()).toHaveLength(2);
});

test('a layer that fails half way fails the download', async () => {
  async function* broken() {
    yield Buffer.alloc(2 ** 20);
    throw new Error('The disk went away');
  }
  const spy = vi.spyOn(home.provider.diskTransfer!, 'exportLayer').mockReturnValue(Readable.from(broken()));
  onTestFinished(() => spy.mockRestore());
  await expect(fetchBundle(await author.call(api.exportTemplate, { id: templateId }))).rejects.toThrow(
    'terminated',
  );
});

test('the ready scenarios travel', async () => {
  const reader = await withPlaybooks(away);
  await installScenarios(home.services, packagePath('examples/scenarios'));
  const ready = (await author.call(listScenarios, {})).Scenarios.filter((each) => each.IsPublicScenario);
  expect(ready.length).toBeGreaterThan(1);
  const injects = [];
  for (const { ScenarioId: id, TaskCount, Points } of ready) {
    const made = await bringIn(reader, await fetchBundle(await author.call(api.exportScenario, { id })));
    expect(made.LeftOut).toEqual([]);
    const { Scenarios } = await reader.call(listScenarios, {});
    expect(Scenarios.find(({ ScenarioId }) => ScenarioId === made.Id)).toMatchObject({ TaskCount, Points });
    const { Injects } = await readInjects(away.services.db, away.services.secrets, made.Id);
    injects.push(...Injects.map(({ Action }) => Action?.Type));
  }
  expect(injects).toEqual(['script']);
});
