import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { fetchBundle, openBundle, sendBundle } from '../../../../test/support/bundles.ts';
import { documentsOf } from '../../../../test/support/documents.ts';
import { createDatabase } from '../../../../test/support/postgres.ts';
import { filesOf, SMALL_RANGE } from '../../../../test/support/range-files.ts';
import { ended, finished, openRange } from '../../../../test/support/ranges.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { exportScenario, exportTemplate } from '../../../contract/exchange/bundles/endpoints.ts';
import {
  createScenario,
  getScenario,
  publishScenario,
  updateScenario,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import {
  applyRangeFile,
  exportRangeFile,
  launchRangeFile,
} from '../../../contract/library/range-files/endpoints.ts';
import { getTemplate, updateRange } from '../../../contract/library/templates/endpoints.ts';
import { launchRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { fillerOf, fillingsOf, rewriteFilled } from '../../library/range-files/fillings.ts';
import { connect, type Db } from '../../platform/database/database.ts';
import { atOneInstant, dump } from '../../platform/database/dump.ts';
import { migrate, MIGRATION_NAMES } from '../../platform/database/migrate.ts';
import { sealStoredVariables } from '../../platform/database/seal-variables.ts';
import { openValues } from '../../platform/secrets.ts';

const server = useTestServer();

const everyRow = (db: Db) =>
  atOneInstant(db, async (tx) => {
    let text = '';
    for await (const line of dump(tx)) text += line;
    return text;
  });

const FILE = `${SMALL_RANGE}
domain: '{{zone}}'
apps: [{ name: Site, url: 'http://box.{{zone}}:{{port}}/' }]
adminReadme: notes.md
parameters: { zone: one.test, port: 80, password: hunter1, note: '' }
`;
const NOTES = 'Go to box.{{zone}}\nSign in with {{password}}\nMail us at {{zone}}\n';
const Files = filesOf({ 'range.yaml': FILE, 'notes.md': NOTES });

async function fromFile(files = Files) {
  const { call, token } = await server.addUser({ isManager: true, isOperator: true });
  const { VpcId = '', OperationId = '' } = await call(launchRangeFile, {
    Files: files,
    Variables: { password: 'hunter2' },
  });
  await ended(call, { OperationId });
  return { call, VpcId, token };
}

test('no value of a parameter or of a playbook is in the database or in an export', async () => {
  const playbook = 'light, playbooks: [{ catalog: add-user, variables: { secret: hunter3 } }]';
  const { call, VpcId } = await fromFile(
    filesOf({ 'range.yaml': FILE.replace('light', playbook), 'notes.md': NOTES }),
  );
  const LabId = await templateOf(call, VpcId);
  const copy = await call(launchRange, { LabId, Variables: { password: 'hunter4' } });
  expect(await (await openRange(call, copy.VpcId)).read()).toMatchObject({
    LaunchScriptParams: [{ Value: '' }, { Value: 'hunter4' }, { Value: '80' }, { Value: 'one.test' }],
    Systems: [{}, { LaunchPlaybooks: [{ Variables: { secret: 'hunter3' } }] }],
  });
  expect(await everyRow(server.services.db)).not.toContain('hunter');

  const { File, Warnings } = await call(exportRangeFile, { VpcId });
  expect(File).not.toContain('hunter');
  expect(Warnings).toEqual([
    expect.stringMatching(/of the playbook .* are left out: secret/),
    'The values of these parameters are left out: password.',
  ]);
  const exported = filesOf({ 'range.yaml': File });
  expect((await call(applyRangeFile, { VpcId, Files: exported })).Changes).toEqual([]);
  await expect(call(launchRangeFile, { Files: exported })).rejects.toThrow(
    'variables.secret: Give this variable a value',
  );
  const mended = filesOf({ 'range.yaml': File.replace('secret: null', 'secret: x') });
  await expect(call(launchRangeFile, { Files: mended })).rejects.toThrow('no value for "password"');
  await call(launchRangeFile, { Files: mended, Variables: { password: 'y' } });
});

test("a copy's domain, apps and readme follow the values that it is given, and an update keeps them", async () => {
  const { call, VpcId } = await fromFile();
  const edited = 'Welcome\nGo to box.one.test\nSign in with hunter2\nWrite to one.test\n';
  await documentsOf(call, { vpcId: VpcId }).write('admin', edited);
  const LabId = await templateOf(call, VpcId);
  for (const Variables of [{ zone: 'no domain' }, { port: 'eighty' }] as Record<string, string>[])
    await expect(call(launchRange, { LabId, Variables })).rejects.toMatchObject({
      fields: { [`Variables.${Object.keys(Variables)[0]}`]: expect.any(String) },
    });

  async function seenIn(range: Awaited<ReturnType<typeof rangeFrom>>) {
    const { DhcpParams, LabApps, Markdown } = await range.read();
    return [DhcpParams.Domain, LabApps[0]!.Url, await (await fetch(Markdown.Admin!.URL)).text()];
  }
  const wanted = (zone: string) => [
    zone,
    `http://box.${zone}:80/`,
    edited.replace('box.one.test', `box.${zone}`),
  ];
  const copy = await rangeFrom(call, LabId, { Variables: { zone: 'two.test' } });
  expect(await seenIn(copy)).toEqual(wanted('two.test'));
  await finished(call, call(updateRange, { VpcId: copy.VpcId }));
  expect(await seenIn(copy)).toEqual(wanted('two.test'));
  const third = await rangeFrom(call, await templateOf(call, copy.VpcId), {
    Variables: { zone: 'three.test' },
  });
  expect(await seenIn(third)).toEqual(wanted('three.test'));
});

test("a bundle carries its owner's values and fillings, and none of a publisher's", async () => {
  const { call, VpcId, token } = await fromFile();
  const templateId = await templateOf(call, VpcId);
  const bundle = await fetchBundle(await call(exportTemplate, { id: templateId }));
  const { Id } = await sendBundle({ url: server.url, token }, bundle);
  expect(await (await rangeFrom(call, Id, { Variables: { zone: 'two.test' } })).read()).toMatchObject({
    DhcpParams: { Domain: 'two.test' },
    LaunchScriptParams: expect.arrayContaining([expect.objectContaining({ Value: 'hunter2' })]),
  });

  const { ScenarioId: id } = await call(createScenario, { name: 'Drill' });
  await call(updateScenario, { id, templateId });
  await call(publishScenario, { id });
  const publicId = async () => (await call(getScenario, { id })).PublicScenarioId;
  await expect.poll(publicId).toBeDefined();
  const reader = await server.addUser({ isManager: true });
  const prepared = await reader.call(exportScenario, { id: (await publicId())! });
  expect(prepared.LeftOut).toContainEqual(expect.stringContaining('parameters'));
  expect(JSON.stringify((await openBundle(await fetchBundle(prepared))).manifest)).not.toContain('hunter');
});

test('lines that read alike, are empty or span several get their own parameters back', () => {
  const pattern = 'Use {{a}}\nUse x\nUse {{b}}\n\n{{empty}}\nKey: {{key}}.\n';
  const values = { a: 'x', b: 'x', empty: '', key: 'one\ntwo' };
  const { student } = fillingsOf({ student: pattern }, values);
  expect(rewriteFilled(fillerOf(values)(pattern), student, ([, line]) => line)).toBe(pattern);
});

test('a template says which scripts run, and lays no files over its saved disks', async () => {
  const systems =
    '[{ hostname: box, image: debian, files: box }, { hostname: b, image: debian, setup: { run: a }, run: b }]';
  const file = FILE.replace(/systems: .*/, `systems: ${systems}`);
  const { call, VpcId } = await fromFile(
    filesOf({ 'range.yaml': file, 'notes.md': '', 'box/etc/motd': 'Hi' }),
  );
  const id = await templateOf(call, VpcId);
  expect((await call(getTemplate, { id })).Template.Systems.map(({ LaunchScript }) => LaunchScript)).toEqual([
    undefined,
    undefined,
    { Type: 'ssh', After: [], Builds: false, Personalises: true },
  ]);
  const copy = await call(launchRange, { LabId: id });
  await ended(call, copy);
  // Nothing listens in a stand-in's systems, so a script that is run fails.
  const { Systems } = await (await openRange(call, copy.VpcId)).read();
  expect(Systems.map(({ LaunchScript }) => LaunchScript?.Result)).toEqual([undefined, 'not run', 'failed']);
});

describe.each(['embedded', 'PostgreSQL'])('on %s', (kind) => {
  test("the first release's variables are sealed once, and each of its versions gets the template's documents", async () => {
    const { secrets, log } = server.services;
    const folder = await scratchFolder('sealing');
    const url = kind === 'embedded' ? undefined : await createDatabase(inject('database').serverUrl!);
    const { db, close } = await connect({ url, embeddedFolder: join(folder, 'db') }, log);
    onTestFinished(() => close().then(() => rm(folder, { recursive: true })));
    await db
      .transaction()
      .execute((tx) => migrate(tx, MIGRATION_NAMES.slice(0, MIGRATION_NAMES.indexOf('checks') + 1)));
    const playbooks = `[{"contentId": "c", "variables": {"b": "hunter2"}}]`;
    const blueprint = `{"variables": {"a": "hunter1"}, "systems": [{"playbooks": ${playbooks}}]}`;
    await sql
      .raw(`
      insert into ranges (id, organisation_id, host, name, description, cidr, attacker_interface, public_key, sealed_private_key, operation_id, variables)
        values ('r', 'public', '', '', '', '', '', '', '', '', '{"a": "hunter1"}'), ('s', 'public', '', '', '', '', '', '', '', '', '{}');
      insert into systems (id, range_id, name, hostname, image_id, os, type, ram_gb, vcpu, disk_gb, host_public_key, sealed_host_key, operation_id, playbooks)
        values ('i', 'r', '', '', '', '', '', 1, 1, 1, '', '', '', '${playbooks}');
      insert into captures (id, organisation_id, purpose, status) values ('c', 'public', 'template', 'ready');
      insert into templates (id, organisation_id, host, name, description) values ('t', 'public', '', '', '');
      insert into template_versions values ('t', 1, '${blueprint}', 'c');
      insert into captures (id, organisation_id, purpose, status) values ('d', 'public', 'template', 'ready');
      insert into template_versions values ('t', 2, '${blueprint}', 'd');
      insert into stored_files values ('f', 1, now());
      insert into documents (id, owner_id, kind, access, name, file_name, file_id) values ('doc', 't', 'readme', 'student', '', '', 'f');
      insert into snapshots values ('r', 'original', null, '', 'c', '{"systems": [{"playbooks": ${playbooks}}]}');
    `)
      .execute(db);

    await db.transaction().execute(migrate);
    for (let start = 0; start < 2; start++) await sealStoredVariables(db, secrets);
    expect(await db.selectFrom('documents').selectAll().orderBy('ownerId').execute()).toMatchObject([
      { ownerId: 'c', fileId: 'f' },
      { ownerId: 'd', fileId: 'f', id: 'doc' },
    ]);
    const ranges = await db.selectFrom('ranges').selectAll().orderBy('id').execute();
    const version = await db.selectFrom('templateVersions').selectAll().executeTakeFirstOrThrow();
    const snapshot = await db.selectFrom('snapshots').selectAll().executeTakeFirstOrThrow();
    const system = await db.selectFrom('systems').selectAll().executeTakeFirstOrThrow();
    expect(JSON.stringify([ranges, version, snapshot, system])).not.toContain('hunter');
    const opened = (each: { sealedVariables?: string | null }) => openValues(secrets, each.sealedVariables);
    expect([...ranges, version.blueprint].map(opened)).toEqual([{ a: 'hunter1' }, {}, { a: 'hunter1' }]);
    for (const each of [system, version.blueprint.systems[0]!, snapshot.contents.systems[0]!])
      expect(each.playbooks!.map(opened)).toEqual([{ b: 'hunter2' }]);
  });
});
