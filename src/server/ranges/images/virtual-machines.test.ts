// The server's rules for imports, screens and containment. They share a file, and so one server.
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { HOUR_MS } from '../../../../test/support/events.ts';
import { beginImport, imported } from '../../../../test/support/imports.ts';
import { blankRange, finished, openRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { teamRangesOf } from '../../../../test/support/team-ranges.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { until } from '../../../../test/support/waiting.ts';
import { getScreenTicket, openScreen } from '../../../contract/connect/desktops/screen.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { createEvent } from '../../../contract/exercises/events/endpoints.ts';
import { addTeam } from '../../../contract/exercises/events/teams.ts';
import {
  createScenario,
  getScenario,
  startDemoEvent,
  updateScenario,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import {
  launchTeamRange,
  updateTeamRangeSettings,
} from '../../../contract/exercises/team-ranges/endpoints.ts';
import { getHostChoices } from '../../../contract/hosts/hosting.ts';
import { updateOrganisation } from '../../../contract/installation/operator/endpoints.ts';
import { addPermissions, removePermission } from '../../../contract/people/users/permissions.ts';
import {
  checkImport,
  contentsOfFile,
  followImport,
  getImport,
  imageNameOfFile,
} from '../../../contract/ranges/images/imports.ts';
import { setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { saveRangeSettings } from '../../../contract/ranges/lifecycle/settings.ts';
import { getImages } from '../../../contract/ranges/systems/endpoints.ts';
import { saveSystemSpecs } from '../../../contract/ranges/systems/settings.ts';
import { MALWARE_STAYS_IN, VM_ONLY } from '../../../contract/ranges/systems/virtual-machines.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { HostUnavailableError } from '../../../engine/provider.ts';
import { heldRangeIds } from '../model/activity.ts';
import { resumeImports } from './import-run.ts';

const server = useTestServer({ maxImageMb: '4' });

afterEach(() => {
  server.provider.before = undefined;
  vi.restoreAllMocks();
});

const DISK = { Name: 'Lab', Contents: 'disk' } as const;

async function aManager() {
  const user = await server.addUser({ isManager: true, isOperator: true });
  const custom = async () => (await user.call(getImages, {})).Images.filter(({ Custom }) => Custom);
  const limit = (settings: object) =>
    user.call(updateOrganisation, { OrganisationId: user.organisationId, ...settings });
  return { ...user, url: server.url, custom, limit };
}

const failImports = (error: Error) => {
  server.provider.before = ({ verb }) => verb === 'importImage' && Promise.reject(error);
};

describe('an import', () => {
  test.each([
    ['Metasploitable 2.vmdk', 'disk', 'Metasploitable 2'],
    ['debian-12.5.ISO', 'iso', 'debian-12.5'],
    ['app.tar.gz', 'container', 'app'],
    ['disk-1.20', 'disk', 'disk-1.20'],
  ])('of %s is offered as a %s', (file, contents, name) => {
    expect([contentsOfFile(file), imageNameOfFile(file)]).toEqual([contents, name]);
  });

  test.each([
    ['container', 'archive', 'container'],
    ['disk', 'vmDisk', 'vm'],
    ['iso', 'iso', 'vm'],
  ] as const)('of a %s makes an image that systems start from', async (Contents, source, Kind) => {
    const user = await aManager();
    const sent = vi.spyOn(server.provider, 'importImage');
    const { ImageId } = await imported(user, { Name: 'Lab', Contents });
    expect(sent.mock.calls[0]![1]).toHaveProperty(source);
    const range = await blankRange(user.call);
    expect(await range.system(await range.add({ ImageId }))).toMatchObject({
      State: 'running',
      OS: 'Lab',
      Kind,
      HasScreen: Kind === 'vm',
    });
  });

  test('shows its progress to its own organisation, keeps the chosen hardware and drops the upload', async () => {
    const [user, stranger] = [await aManager(), await aManager()];
    const { reached, release } = server.provider.hold(({ verb }) => verb === 'importImage');
    const ImageId = await beginImport(user, { ...DISK, Firmware: 'uefi', Tpm: false });
    await reached;
    expect(await user.call(getImport, { ImageId })).toMatchObject({
      Status: 'running',
      Progress: 'Converting: 50%',
    });
    await expect(stranger.call(getImport, { ImageId })).rejects.toMatchObject({ code: 'not_found' });
    const { fileId } = await server.services.db
      .selectFrom('imageImports')
      .select('fileId')
      .where('id', '=', ImageId)
      .executeTakeFirstOrThrow();
    const isKept = async () => (await readdir(server.services.files.pathOf(''))).includes(fileId!);
    expect(await isKept()).toBe(true);

    release();
    expect((await followImport(user.call, ImageId)).Hardware).toMatchObject({ Firmware: 'uefi', Tpm: false });
    expect(await user.custom()).toMatchObject([{ Id: ImageId, Kind: 'vm', DiskSize: 12 }]);
    await until('the upload is gone', async () => !(await isKept()));
  });

  test("that is refused gives the host's words, and leaves no image and no disk", async () => {
    const user = await aManager();
    const disks = server.provider.disks.size;
    failImports(new Error('It has a backing file'));
    await expect(imported(user, DISK)).rejects.toMatchObject({ fields: { file: 'It has a backing file' } });
    server.provider.before = undefined;
    await user.limit({ Storage: 1e-6 });
    await expect(imported(user, DISK)).rejects.toThrow('storage limit');
    expect(await user.custom()).toEqual([]);
    await until('its disk is removed', () => server.provider.disks.size <= disks);
  });

  test('waits for a host that is away, through a restart of the server', async () => {
    const user = await aManager();
    failImports(new HostUnavailableError('The host is away'));
    const ImageId = await beginImport(user, DISK);
    await until(
      'it waits',
      async () => (await user.call(getImport, { ImageId })).Progress === 'Waiting for the host',
    );
    await server.restart();
    server.provider.before = undefined;
    await resumeImports.run(server.services, {});
    await followImport(user.call, ImageId);
    expect(await user.custom()).toHaveLength(1);
  });

  test('is refused before it is read when it is too large, has no room or makes no sense', async () => {
    const user = await aManager();
    const check = (mb: number) => user.call(checkImport, { Contents: 'disk', Bytes: mb * MEGABYTE });
    await check(4);
    await expect(check(5)).rejects.toThrow('at most 4 MB');
    await expect(beginImport(user, { ...DISK, Contents: 'container', Tpm: true })).rejects.toThrow(
      'no hardware',
    );

    vi.spyOn(server.provider, 'spareDisk').mockResolvedValue(2 * MEGABYTE);
    await expect(check(3)).rejects.toThrow(
      "The host's disk is too full: this needs 3 MB, and 2 MB are spare",
    );
    await expect(beginImport(user, DISK, new Blob([Buffer.alloc(3 * MEGABYTE)]))).rejects.toMatchObject({
      code: 'disk_full',
    });
    vi.spyOn(server.services.files, 'spareBytes').mockResolvedValue(-1);
    await expect(check(1)).rejects.toThrow(
      "The server's disk is too full: this needs 1 MB, and 0 MB are spare",
    );
  });
});

test('a screen opens from power-on, once for each ticket, until access ends', async () => {
  const user = await aManager();
  const student = await server.addUser({ organisationId: user.organisationId });
  const { ImageId } = await imported(user, DISK);
  const range = await blankRange(user.call);
  const { VpcId } = range;
  const grant = { vpcId: VpcId, userId: student.userId, userIds: [student.userId] };
  await user.call(addPermissions, { ...grant, permission: 'limited' });
  const ticketTo = (InstanceId: string) => student.call(getScreenTicket, { VpcId, InstanceId });
  await expect(ticketTo(await range.add({ Attacker: true }))).rejects.toThrow('Only a virtual machine');
  await expect(ticketTo(await range.add({ ImageId }))).rejects.toThrow('could not find system');

  const start = server.provider.hold(({ verb }) => verb === 'startSystem');
  const { InstanceId, ...adding } = await range.beginAdding({ ImageId, Attacker: true });
  await start.reached;
  const { Ticket } = await ticketTo(InstanceId);
  function open() {
    const { url } = toRequest(openScreen, { VpcId, InstanceId, Ticket });
    const socket = new WebSocket(server.url + url, { headers: { authorization: `Bearer ${student.token}` } });
    onTestFinished(() => socket.close());
    return { first: once(socket, 'message').then(([data]) => String(data)), closed: once(socket, 'close') };
  }
  const early = open();
  await until('it has found the machine off', () =>
    server.provider.calls.some(({ verb }) => verb === 'openScreen'),
  );
  start.release();
  expect(await early.first).toBe('RFB 003.008\n');
  expect(heldRangeIds()).toContain(VpcId);
  expect(await open().first).toContain('This ticket has been used');

  await user.call(removePermission, grant);
  await early.closed;
  await finished(user.call, adding);
  await finished(user.call, user.call(setPower, { VpcId, Power: 'off' }));
  await expect(user.call(getScreenTicket, { VpcId, InstanceId })).rejects.toThrow('The machine is off');
});

test('a scenario with malware names its containers, and nobody can give its ranges the Internet', async () => {
  const user = await aManager();
  const { call } = user;
  const source = await blankRange(call);
  await source.add({ Name: 'analyst' });
  await source.add({ Name: 'victim', ImageId: (await imported(user, DISK)).ImageId });
  const { ScenarioId: id } = await call(createScenario, { name: 'Worm', description: 'It spreads' });
  await call(updateScenario, { id, templateId: await templateOf(call, source.VpcId), containsMalware: true });
  expect((await call(getScenario, { id })).Containers).toEqual(['analyst']);

  const now = Date.now();
  const times = {
    name: 'Outbreak',
    start: new Date(now).toISOString(),
    end: new Date(now + HOUR_MS).toISOString(),
  };
  const { EventId: first } = await call(createEvent, { ...times, scenarioId: id });
  const { EventId: eventId } = await call(createEvent, { ...times, cloneEventId: first });
  await call(updateScenario, { id, containsMalware: false });
  await expect(call(updateTeamRangeSettings, { eventId, internet: true })).rejects.toThrow(MALWARE_STAYS_IN);
  expect((await teamRangesOf(call, eventId).list()).Settings).toMatchObject({
    Internet: false,
    ContainsMalware: true,
  });

  const { TeamId: teamId } = await call(addTeam, { eventId, name: 'Blue' });
  const { VpcId } = await finished(call, call(launchTeamRange, { teamId }));
  await expect(call(saveRangeSettings, { VpcId, Internet: true })).rejects.toThrow(MALWARE_STAYS_IN);
  expect(await (await openRange(call, VpcId)).read()).toMatchObject({
    Internet: false,
    ContainsMalware: true,
  });
});

test('a host that takes no disks from outside says so by its code', async () => {
  const { imports } = server.provider;
  server.provider.imports = undefined;
  onTestFinished(() => void (server.provider.imports = imports));

  await expect(beginImport(await aManager(), DISK)).rejects.toMatchObject({
    code: 'not_supported',
    message: 'This machine cannot take container images or disks from outside',
  });
});

test('an organisation that is kept to virtual machines can neither get nor boot a container', async () => {
  const user = await aManager();
  const { call } = user;
  const { ImageId } = await imported(user, DISK);
  const range = await blankRange(call);
  const { VpcId } = range;
  const container = await range.add({ Name: 'web' });
  const templateId = await templateOf(call, VpcId);
  await user.limit({ VmOnly: true });

  const refused = (attempt: Promise<unknown>) => expect(attempt).rejects.toThrow(VM_ONLY);
  expect((await call(getImages, {})).Images.map(({ Id }) => Id)).toEqual([ImageId]);
  await refused(range.add());
  await refused(range.add({ ImageId: undefined, ImageAmi: 'app:1' }));
  await refused(beginImport(user, { Name: 'App', Contents: 'container' }));
  await refused(rangeFrom(call, templateId));
  const Problem = `${VM_ONLY}, and web is a container.`;
  const offered = await call(getHostChoices, { LabId: templateId });
  expect([offered.Default, offered.Hosts]).toMatchObject([
    undefined,
    [{ Id: 'local', Name: 'This machine', Problem }],
  ]);
  const { ScenarioId: id } = await call(createScenario, { name: 'Web', description: 'A container' });
  await call(updateScenario, { id, templateId });
  expect((await call(getScenario, { id })).LaunchProblem).toBe(Problem);
  await refused(call(startDemoEvent, { id }));
  await refused(call(setPower, { VpcId, Power: 'reboot' }));
  await refused(call(saveSystemSpecs, { VpcId, InstanceId: container, Type: 'medium' }));
  await finished(call, call(setPower, { VpcId, Power: 'off' }));
  await expect(call(setPower, { VpcId, Power: 'on' })).rejects.toThrow('web is a container');

  const clean = await blankRange(call);
  const machine = await clean.add({ ImageId });
  await finished(call, call(setPower, { VpcId: clean.VpcId, Power: 'reboot' }));
  expect((await clean.system(machine)).State).toBe('running');
});
