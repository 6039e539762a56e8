import { expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { expectReadOrRefused, spoiltData } from '../../../../test/support/damage.ts';
import { contentsOfFolder, filesOf, SMALL_RANGE } from '../../../../test/support/range-files.ts';
import { ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import type { Client } from '../../../contract/client.ts';
import { getScenario } from '../../../contract/exercises/scenarios/endpoints.ts';
import * as api from '../../../contract/library/range-files/endpoints.ts';
import { getTemplate } from '../../../contract/library/templates/endpoints.ts';
import { getRange, listRanges } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { addSystem, deleteSystem } from '../../../contract/ranges/systems/endpoints.ts';
import { packagePath } from '../../../os/package-root.ts';
import { packTar } from '../../../os/tar.ts';
import { readScenarioFolder } from '../../exercises/scenarios/folder.ts';
import { sentFolder } from './folder.ts';
import { jsonSchemaOf, readRangeFile } from './read.ts';

const server = useTestServer();

const FULL = {
  'range.yaml': `name: Harbour
description: "Quay: and 'office'"
cidr: 10.20.0.0/16
attackerInterface: 10.20.0.99
domain: '{{zone}}'
dnsServers: [10.20.0.53]
vpn: { admin: { domains: [harbour.test] } }
internet: false
autoOff: 4
readme: readme.md
adminReadme: { text: "  Indented, with {{zone}} as it is\\n\\n" }
parameters:
  zone: { value: harbour.test, description: The domain }
  port: 8080
subnets:
  - { name: Quay, cidr: 10.20.0.0/24, outbound: [{ to: range }, { to: 192.0.2.7, protocol: udp, ports: 123 }] }
  - { name: Office, cidr: 10.20.1.7/24, reachableFrom: [web] }
  - { name: Yard, cidr: 10.20.2.0/24, inbound: [{ from: WEB, ports: 8000-8080, description: 日本 }, { from: anywhere, protocol: icmp }] }
systems:
  - { hostname: db, subnet: Office, image: debian, type: medium, disk: 20, run: 'echo "#1: done"', after: [web], kernelAccess: true }
  - hostname: web
    name: Web Server
    image: debian-light
    secondAddress: 10.20.2.9
    attacker: true
    files: web
    script: ./setup.sh
    console: { protocol: vnc, username: ada, password: 1234, disableCopy: true }
    cachedCredentials: [{ username: bo, port: 2222 }]
    playbooks: [{ path: plays, variables: { size: 3 } }]
  - { hostname: shop, image: 'registry.test/shop:1', subnet: Yard }
apps:
  - { name: Site, url: 'http://web.{{zone}}:{{port}}/', attacker: true }
`,
  'readme.md': '# Welcome to {{zone}}\r\n',
  'setup.sh': 'echo ready\n',
  'web/etc/motd': 'Hello\n',
  'plays/site.yml': '- hosts: all\n  roles: [greet]\n',
  'plays/roles/greet/tasks/main.yml': '- ping:\n',
};

const asFile = (text: string) => filesOf({ 'range.yaml': text });
const summary = ({ Changes }: { Changes: api.PlannedChange[] }) =>
  Changes.map(({ Action, Kind, Name, Reasons }) => `${Action} ${Kind} ${Name}: ${Reasons.join('; ')}`);

/** Nothing listens in a stand-in's systems, so launches with scripts end badly. What is stored is the same. */
async function launch(call: Client, Files: api.SourceFiles) {
  const { VpcId = '', OperationId = '' } = await call(api.launchRangeFile, { Files });
  return { VpcId, OperationId };
}

test('a file launches as it is written, and its export launches the same again', async () => {
  const { call } = await server.addUser({ isManager: true });
  const { VpcId } = await launch(call, filesOf(FULL));
  const range = await call(getRange, { vpcId: VpcId });
  const system = (name: string) => range.Systems.find(({ Hostname }) => Hostname === name);
  const subnet = (name: string) => range.Subnets.find(({ Name }) => Name === name);

  expect(range).toMatchObject({
    DhcpParams: { Domain: 'harbour.test', DnsServers: ['10.20.0.53'] },
    AutoOff: 4,
    LabApps: [{ Url: 'http://web.harbour.test:8080/', Attacker: true }],
  });
  expect(system('db')).toMatchObject({
    IpAddress: '10.20.1.10',
    Type: 'medium',
    DiskSize: 20,
    KernelAccess: true,
  });
  expect(system('web')).toMatchObject({
    NetworkInterfaces: [{ IpAddress: '10.20.0.10' }, { IpAddress: '10.20.2.9' }],
    Guacamole: { Protocol: 'VNC', Port: 5901, HasPassword: true, DisableCopy: true },
    LaunchPlaybooks: [{ Variables: { size: '3' } }],
  });
  expect(subnet('Yard')?.Inbound).toEqual([
    { protocol: 'tcp', fromPort: 8000, toPort: 8080, ipRange: '10.20.0.10/32', description: '日本' },
    { protocol: 'icmp', fromPort: 0, toPort: 65535, ipRange: '0.0.0.0/0', description: '' },
  ]);

  const first = await call(api.exportRangeFile, { VpcId });
  expect(first.Warnings).toEqual([
    'The passwords and keys of Web Server are left out.',
    'These values of the playbook site.yml are left out: size.',
  ]);
  expect(parse(first.File)).toMatchObject({
    readme: { parameters: true, text: '# Welcome to {{zone}}\n' },
    adminReadme: { text: '  Indented, with {{zone}} as it is\n\n' },
  });
  const copy = await launch(call, asFile(first.File.replace('size: null', 'size: 3')));
  expect((await call(api.exportRangeFile, copy)).File).toBe(first.File);

  for (const Files of [filesOf(FULL), asFile(first.File)]) {
    const again = await call(api.applyRangeFile, { VpcId, Files });
    expect([again.Changes, again.OperationId]).toEqual([[], undefined]);
  }
});

test('only what differs is changed, each for a reason, and nothing is lost unasked', async () => {
  const { call } = await server.addUser({ isCreator: true });
  const file: any = {
    name: 'Lab',
    subnets: [
      { name: 'Front', cidr: '10.10.0.0/24' },
      { name: 'Old', cidr: '10.10.1.0/24' },
    ],
    systems: [
      { hostname: 'same', image: 'debian' },
      { hostname: 'grown', image: 'debian' },
      { hostname: 'swapped', image: 'debian' },
      { hostname: 'dropped', image: 'debian', subnet: 'Old' },
    ],
  };
  const { VpcId } = await finished(call, launch(call, asFile(stringify(file))));
  const systems = async () =>
    Object.fromEntries((await call(getRange, { vpcId: VpcId })).Systems.map((each) => [each.Hostname, each]));
  const before = await systems();

  file.domain = 'lab.test';
  file.subnets = [
    { ...file.subnets[0], inbound: [{ from: 'range' }] },
    { name: 'New', cidr: '10.10.1.0/25' },
  ];
  file.systems = [
    { hostname: 'added', image: 'debian' },
    file.systems[0],
    { hostname: 'grown', image: 'debian', type: 'medium', disk: 9, secondAddress: '10.10.1.10' },
    { hostname: 'swapped', image: 'attacker' },
  ];
  file.apps = [{ name: 'Site', url: 'http://added/' }];
  const input = { VpcId, Files: asFile(stringify(file)) };

  const plan = await call(api.applyRangeFile, { ...input, DryRun: true });
  expect(summary(plan)).toEqual([
    'change range Lab: domain: none → lab.test',
    'remove subnet Old: It is no longer in the file',
    'change subnet Front: inbound changed',
    'add subnet New: It is in the file, and not in the range',
    'remove system dropped: It is no longer in the file',
    'add system added: It is in the file, and not in the range',
    'change system grown: type: small → medium; disk: 8 → 9; secondAddress: none → 10.10.1.10',
    'rebuild system swapped: image: debian → attacker',
    'add app Site: It is in the file, and not in the range',
  ]);
  await expect(call(api.applyRangeFile, input)).rejects.toThrow(
    'This would lose the disk of dropped, swapped',
  );
  expect(await systems()).toEqual(before);

  // Someone adds a system after the dry run. The file lacks it, and nobody has agreed to lose it.
  const agreed = { ...input, AllowLoss: api.lossesIn(plan.Changes) };
  const SubnetId = before.same!.NetworkInterfaces[0]!.SubnetId;
  const late = await finished(
    call,
    call(addSystem, { VpcId, Name: 'late', ImageId: 'debian', Type: 'small', SubnetId }),
  );
  await expect(call(api.applyRangeFile, agreed)).rejects.toThrow(/^This would lose the disk of late$/);
  await finished(call, call(deleteSystem, { VpcId, InstanceId: late.InstanceId }));

  const applied = await call(api.applyRangeFile, agreed);
  expect((await ended(call, { OperationId: applied.OperationId! })).Status).toBe('succeeded');
  const after = await systems();
  expect(Object.keys(after).toSorted()).toEqual(['added', 'admin-box', 'grown', 'same', 'swapped']);
  expect(after.same).toMatchObject({ InstanceId: before.same!.InstanceId, IpAddress: '10.10.0.10' });
  expect(after.grown).toMatchObject({
    InstanceId: before.grown!.InstanceId,
    Type: 'medium',
    State: 'running',
  });
  expect(after.swapped).toMatchObject({ ImageId: 'attacker', IpAddress: before.swapped!.IpAddress });
  expect(after.added?.IpAddress).toBe('10.10.0.13');
  expect((await call(api.applyRangeFile, input)).Changes).toEqual([]);
});

test("applying a file gives the range the file's new name", async () => {
  const { call } = await server.addUser({ isCreator: true });
  const named = (name: string) =>
    asFile(
      stringify({
        name,
        subnets: [{ name: 'Front', cidr: '10.10.0.0/24' }],
        systems: [{ hostname: 'web', image: 'debian' }],
      }),
    );
  const { VpcId } = await finished(call, launch(call, named('Before')));

  await call(api.applyRangeFile, { VpcId, Files: named('After') });
  expect((await call(getRange, { vpcId: VpcId })).Name).toBe('After');
});

test('a change that cannot be made leaves the range as it was', async () => {
  const organisationId = await server.addOrganisation({ vcpuLimit: 1 });
  const { call } = await server.addUser({ organisationId, isCreator: true });
  const { VpcId } = await finished(call, launch(call, asFile(SMALL_RANGE)));
  const exported = async () => (await call(api.exportRangeFile, { VpcId })).File;
  const before = await exported();
  const apply = (text: string) => call(api.applyRangeFile, { VpcId, Files: asFile(text) });

  await expect(apply(`${SMALL_RANGE.replace('light', 'light, type: medium')}domain: a.test`)).rejects.toThrow(
    'Exceeds Resource limits',
  );
  await expect(apply(`${SMALL_RANGE}cidr: 10.10.0.0/20`)).rejects.toThrow(
    /^range.yaml:4: cidr: .* cannot be changed/,
  );
  expect(await exported()).toBe(before);

  const { userId, call: asEditor } = await server.addUser({ organisationId });
  await server.services.db
    .insertInto('rangePermissions')
    .values({ rangeId: VpcId, userId, permission: 'edit' })
    .execute();
  await expect(
    asEditor(api.applyRangeFile, { VpcId, Files: asFile(`${SMALL_RANGE}locked: true`) }),
  ).rejects.toThrow('Only a creator can lock');
  await apply(`${SMALL_RANGE}internet: false`);
  expect((await apply(SMALL_RANGE)).Changes).toEqual([]);

  await apply(`${SMALL_RANGE}locked: true`);
  await expect(apply(SMALL_RANGE)).rejects.toThrow('A legacy range cannot be changed by a file');
});

test.each([
  [
    'image: debian-light',
    'image: debain',
    'range.yaml:3: systems[0].image: There is no image "debain". Choose one of: debian,',
  ],
  ['image: debian-light', 'image: debian, type: huge', 'systems[0].type: There is no system type "huge"'],
  ['image: debian-light', 'imgae: debian', 'range.yaml:3: systems[0].imgae: There is no such field'],
  ['light', 'light, script: go.sh', 'systems[0].script: go.sh is not there. Give the whole folder'],
  ['light', 'light, script: ../go.sh', "systems[0].script: Give a path inside the file's own folder"],
  ['light', 'light, address: 10.10.0.1', 'systems[0].address: The first 4 and last IP'],
  [
    'light',
    'light, run: id, after: [box]',
    'systems[0].after: These scripts would wait for each other for ever',
  ],
  [
    'light',
    'light, playbooks: [{ catalog: nope }]',
    'systems[0].playbooks[0]: The catalog has no playbook "nope"',
  ],
  ['0/24', '0/24, inbound: [{ from: www }]', 'range.yaml:2: subnets[0].inbound[0].from: "www" is neither'],
  ['10.10.0.0/24', '10.11.0.0/24', 'range.yaml:2: subnets[0].cidr: CIDR range must be in VPC'],
  [
    'name: Small',
    'name: Small\napps: [{ name: A, url: "http://example.org/" }]',
    'range.yaml:2: apps[0].url: No system',
  ],
])('with %s as %s, nothing is launched and the fault is placed', async (sound, spoilt, message) => {
  const { call } = await server.addUser({ isCreator: true });
  await expect(launch(call, asFile(SMALL_RANGE.replace(sound, spoilt)))).rejects.toThrow(message);
  expect((await call(listRanges, {})).labs).toEqual([]);
});

test('a playbook that many systems name is packed and stored once', async () => {
  const { call } = await server.addUser({ isManager: true });
  const run = (hostname: string, more = {}) => ({
    hostname,
    image: 'debian',
    playbooks: [{ path: 'plays', ...more }],
  });
  const systems = [
    run('a'),
    run('b', { variables: { size: 2 } }),
    run('c', { entry: 'other.yml' }),
    run('d'),
  ];
  const Files = filesOf({
    'range.yaml': stringify({ ...parse(SMALL_RANGE), systems }),
    'plays/site.yml': '- { name: Site, hosts: all }\n',
    'plays/other.yml': '- { name: Other, hosts: all }\n',
  });
  const inserts = vi.spyOn(server.services.db, 'insertInto');
  onTestFinished(() => inserts.mockRestore());
  const { VpcId } = await launch(call, Files);

  expect(inserts.mock.calls.filter(([table]) => table === 'playbookContents')).toHaveLength(2);
  const { Systems } = await call(getRange, { vpcId: VpcId });
  expect(Systems.flatMap(({ LaunchPlaybooks = [] }) => LaunchPlaybooks)).toMatchObject([
    { Name: 'Site' },
    { Name: 'Site', Variables: { size: '2' } },
    { Name: 'Other' },
    { Name: 'Site' },
  ]);
});

test('a parameter cannot make gigabytes of a small file', async () => {
  const often = '{{a}}'.repeat(200_000);
  const file = `${SMALL_RANGE}parameters: { a: ${'x'.repeat(4000)} }\n`;
  for (const field of ['readme: readme.md', `domain: '${often}'`]) {
    const Files = filesOf({ 'range.yaml': file + field, 'readme.md': often });
    const folder = await sentFolder({ Files }, 'range');
    expect(() => readRangeFile(folder)).toThrow('{{a}} is used so often');
  }
});

test('a scenario file makes a scenario with its template, also from an archive of its folder', async () => {
  const { call } = await server.addUser({ isManager: true });
  const contents = Object.entries(contentsOfFolder(packagePath('examples/scenarios/low-tide')));
  const archive = await packTar(contents.map(([path, content]) => ({ path: `low-tide/${path}`, content })));
  const Files = filesOf({ 'low-tide.tar': archive });
  await expect(launch(call, Files)).rejects.toThrow('This is a scenario file');

  const { ScenarioId: id = '' } = await call(api.addScenarioFile, { Files, Name: 'Mine' });
  const scenario = await call(getScenario, { id });
  expect(scenario).toMatchObject({ Name: 'Mine', IsPublicScenario: false, TaskCount: 6 });
  expect(scenario.Documents.map(({ Access }) => Access).toSorted()).toEqual(['admin', 'student']);
  const { Template } = await call(getTemplate, { id: scenario.TemplateId! });
  expect(Template.Systems.map(({ Hostname }) => Hostname)).toEqual(
    expect.arrayContaining(['attacker', 'web', 'ledger']),
  );
});

test.each(['range.json', 'scenario.json'] as const)(
  'the published %s is the current schema',
  async (file) => {
    await expect(`${JSON.stringify(jsonSchemaOf(file), undefined, 2)}\n`).toMatchFileSnapshot(
      packagePath(`docs/schemas/${file}`),
    );
  },
);

test('a file with any field spoilt is read or refused', async () => {
  const scenario = contentsOfFolder(packagePath('examples/scenarios/low-tide'));
  const subjects = [
    { kind: 'range', files: FULL, read: readRangeFile },
    { kind: 'scenario', files: scenario, read: readScenarioFolder },
  ] as const;
  const odd = ['10.20.0.0/24', '0.0.0.0/0', '10.20.0.10', '999.1.1.1/8', 'web', '{{zone}}', 'http://'];

  for (const { kind, files, read } of subjects) {
    const name = `${kind}.yaml`;
    const sound = parse(String((files as Record<string, unknown>)[name]));
    const others = filesOf(files).filter(({ Path }) => Path !== name);
    await expectReadOrRefused(spoiltData(sound, odd), async (data) =>
      read(await sentFolder({ Files: [...filesOf({ [name]: JSON.stringify(data) }), ...others] }, kind)),
    );
  }
});
