import { beforeEach, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { anEvent } from '../../../../test/support/events.ts';
import { connectAws, FakeAws, roleIn } from '../../../../test/support/fake-aws.ts';
import { blankRange, ended, finished, TWO_SUBNETS } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { teamRangesOf } from '../../../../test/support/team-ranges.ts';
import { rangeFrom, snapshotOf, templateOf } from '../../../../test/support/templates.ts';
import * as scenarios from '../../../contract/exercises/scenarios/endpoints.ts';
import { getEventHosts, updateTeamRangeSettings } from '../../../contract/exercises/team-ranges/endpoints.ts';
import * as api from '../../../contract/hosts/aws/endpoints.ts';
import type { AwsRegion } from '../../../contract/hosts/aws/entities.ts';
import { getHostChoices, getHosting } from '../../../contract/hosts/hosting.ts';
import * as templates from '../../../contract/library/templates/endpoints.ts';
import { deleteAccount } from '../../../contract/people/auth/account.ts';
import { getUserInfo } from '../../../contract/people/auth/endpoints.ts';
import { validateImageReference } from '../../../contract/ranges/images/endpoints.ts';
import {
  deleteRange,
  getRange,
  launchRange,
  listRanges,
  retryRange,
  setPower,
} from '../../../contract/ranges/lifecycle/endpoints.ts';
import { revertToSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { fetchLatePasswords } from '../../ranges/systems/windows-passwords.ts';

const aws = new FakeAws();
const server = useTestServer(
  { url: 'https://range.example.test', awsTemplateUrl: 'https://bucket.example.test/role.yaml' },
  aws.load,
);
beforeEach(() => void (aws.beforeCopy = undefined));

const Host = 'us-east-1';
const ACCOUNT = '111111111111';
const STACK = `arn:aws:cloudformation:eu-west-1:${ACCOUNT}:stack/tiltyard/0a1b`;
const MICRO = { ImageId: 'debian', Type: 't3.micro' };

async function aTenant(regions?: AwsRegion[], role = {}) {
  const manager = await server.addUser({ isManager: true, ...role });
  await connectAws(manager, ACCOUNT, regions);
  return { ...manager, region: (name?: string) => aws.region(manager.organisationId, name) };
}

/** Of one system, and with its range gone. */
async function anAwsTemplate({ call }: TestUser, system = MICRO) {
  const range = await blankRange(call, { Host });
  await range.add(system);
  const id = await templateOf(call, range.VpcId);
  await finished(call, call(deleteRange, { vpcId: range.VpcId }));
  return id;
}

const hostIds = async ({ call }: TestUser) => (await call(getHosting, {})).Hosts.map(({ Id }) => Id);
const choicesFor = async ({ call }: TestUser, LabId: string) => call(getHostChoices, { LabId });
const templatesOf = async ({ call }: TestUser) => (await call(templates.listTemplates, {})).templates;

function holdCopies() {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  aws.beforeCopy = () => released;
  return release;
}

describe('connecting', () => {
  test('nothing of AWS is loaded until someone sets about it', async () => {
    const { call } = await server.addUser({ isManager: true });
    await (await blankRange(call)).add();
    expect(await call(api.getAws, {})).toEqual({ result: 'success' });
    await server.restart();
    expect(aws.loads).toBe(0);
    await call(api.beginAwsSetup, {});
    expect(aws.loads).toBe(1);
  });

  test('a stack calls back once, with the token of the set-up that is under way', async () => {
    const manager = await server.addUser({ isManager: true });
    const { call } = manager;
    async function begin() {
      const { SetupUrl, ExternalId } = await call(api.beginAwsSetup, { Region: 'eu-west-1' });
      const { Parameters } = parse((await call(api.getRoleTemplate, {})).Template);
      const link = new URLSearchParams(SetupUrl.split('#')[1]!.split('?')[1]);
      for (const [name, { Default }] of Object.entries<any>(Parameters))
        expect(link.get(`param_${name}`)).toBe(Default);
      expect(link.get('param_CallBackUrl')).toBe('https://range.example.test/api/aws/callback');
      return {
        ExternalId,
        Token: link.get('param_CallBackToken')!,
        RoleArn: roleIn(ACCOUNT),
        StackId: STACK,
      };
    }
    const refused = (report: Awaited<ReturnType<typeof begin>>) =>
      expect(server.anonymous(api.reportStack, report)).rejects.toMatchObject({ code: 'not_found' });

    const cancelled = await begin();
    await call(api.cancelAwsSetup, {});
    await refused(cancelled);
    const expired = await begin();
    server.advanceClock(25 * 3600_000);
    await refused(expired);
    server.advanceClock(-25 * 3600_000);
    const report = await begin();
    expect(report.ExternalId).toBe(cancelled.ExternalId);
    await refused(expired);

    const open = roleIn('222222222222');
    aws.badRoles.set(open, 'Open to all');
    await expect(server.anonymous(api.reportStack, { ...report, RoleArn: open })).rejects.toThrow(
      'Open to all',
    );
    await expect(call(api.connectRole, { RoleArn: open })).rejects.toMatchObject({
      fields: { RoleArn: 'Open to all' },
    });
    expect((await call(api.getAws, {})).Setup).toMatchObject({ CallsBack: true, Failure: 'Open to all' });

    await server.anonymous(api.reportStack, report);
    await refused(report);
    expect((await call(getUserInfo, {})).AWS).toEqual({ AccountId: ACCOUNT, StackId: STACK });
    await expect(call(api.beginAwsSetup, {})).rejects.toMatchObject({ code: 'conflict' });
    // The stack can be brought up to date.
    expect((await call(api.getRoleTemplate, {})).Template).toContain(report.ExternalId);
    await server.restart();
    expect(await hostIds(manager)).toEqual(['local', 'eu-west-1']);
  });

  test("an organisation never sees or uses another's account", async () => {
    const tenant = await aTenant();
    const other = await server.addUser({ isManager: true });
    expect(await hostIds(other)).toEqual(['local']);
    for (const name of [Host, `${Host}/${tenant.organisationId}`]) {
      const noHost = { fields: { Host: expect.stringContaining('has no host') } };
      await expect(blankRange(other.call, { Host: name })).rejects.toMatchObject(noHost);
      await expect(other.call(validateImageReference, { Host: name, AMI: 'ami-0' })).rejects.toMatchObject(
        noHost,
      );
    }

    // Even in the same account and region.
    await connectAws(other, ACCOUNT);
    const { VpcId } = await blankRange(other.call, { Host });
    expect([...aws.region(other.organisationId).ranges.keys()]).toEqual([VpcId]);
    expect(tenant.region().ranges.size).toBe(0);
    const member = await server.addUser({ organisationId: tenant.organisationId, isCreator: true });
    expect((await member.call(getUserInfo, {})).AWS).toBeUndefined();
  });

  test("the operator may use the server's own credentials", async () => {
    const { call } = await server.addUser({ isOperator: true });
    await call(api.connectOwnAccount, { Region: 'eu-west-2' });
    const { Account } = await call(api.getAws, {});
    expect(Account).toEqual({
      AccountId: '999999999999',
      Regions: ['eu-west-2'],
      Holdings: expect.anything(),
      Billed: [],
    });
  });
});

describe('the host of a launch', () => {
  test('the introductory range takes the types of where it is, and shows what it costs', async () => {
    const { call } = await aTenant();
    // Four t3.micro at $0.0104, three of them with 8 GB at $0.10 a month.
    expect(await call(getHostChoices, { type: 'intro' })).toMatchObject({
      Default: 'local',
      Hosts: [{ Id: 'local' }, { Id: Host, Cost: 0.043 }],
    });
    const { VpcId } = await call(launchRange, {
      type: 'intro',
      Host,
      Variables: { domain_name: 'lab.test' },
    });
    const range = await call(getRange, { vpcId: VpcId });
    expect(range.Host).toBe(Host);
    expect(range.Systems.map(({ Type }) => Type)).toEqual(Array(4).fill('t3.micro'));
    await finished(call, call(deleteRange, { vpcId: VpcId }));
  });

  test('a template of stock images moves when asked to, and one that cannot says why', async () => {
    const tenant = await aTenant();
    const { call } = tenant;
    const local = await blankRange(call);
    await local.add({ Type: 'medium' });
    const portable = await templateOf(call, local.VpcId);
    expect(await choicesFor(tenant, portable)).toMatchObject({
      Default: 'local',
      Hosts: [{ Disks: 'here' }, { Disks: 'rebuilt' }],
    });
    const moved = await rangeFrom(call, portable, { Host });
    await finished(call, call(templates.updateRange, { VpcId: moved.VpcId }));
    expect(tenant.region().system(moved.VpcId, (await moved.systemIds())[0]!)!.spec).toMatchObject({
      imageId: 'debian-light',
      savedDiskId: null,
      type: 't3.small',
    });

    await local.add({ Name: 'app', ImageId: undefined, ImageAmi: 'app:1' });
    const cases = [
      [await templateOf(call, local.VpcId), Host, 'app runs app:1, which AWS us-east-1 has no image of.'],
      [
        await anAwsTemplate(tenant, { ImageId: 'windows-2022', Type: 't3.small' }),
        'local',
        'box runs Windows Server 2022, which this machine has no image of.',
      ],
      [
        await anAwsTemplate(tenant, { ...MICRO, Type: 'm5.large' }),
        'local',
        'box is of the type m5.large, and this machine has none as large.',
      ],
    ] as const;
    for (const [LabId, Id, Problem] of cases) {
      expect((await choicesFor(tenant, LabId)).Hosts).toContainEqual(
        expect.objectContaining({ Id, Problem }),
      );
      await expect(call(launchRange, { LabId, Host: Id })).rejects.toMatchObject({
        fields: { Host: Problem },
      });
    }
  });

  test("a launch that would lose a template's disks is never the default", async () => {
    const tenant = await aTenant();
    const id = await anAwsTemplate(tenant);
    await tenant.call(templates.shareTemplate, { id, isPublic: true });
    const { call } = await server.addUser({ isManager: true });
    await expect(call(launchRange, { LabId: id })).rejects.toThrow('Choose a host');
    expect((await (await rangeFrom(call, id, { Host: 'local' })).read()).State).toBe('Running');
    await tenant.call(templates.shareTemplate, { id, isPublic: false });
  });

  test("an event's teams are not given stock images that would lack their tools", async () => {
    const tenant = await aTenant();
    const { call } = tenant;
    const range = await blankRange(call, { Host: 'local' });
    await range.add({ ImageId: 'attacker' });
    const { eventId, update, addPlayer } = await anEvent(server, { manager: tenant });
    await update({ templateId: await templateOf(call, range.VpcId) });
    await call(updateTeamRangeSettings, { eventId, host: Host });
    const { teamId } = await addPlayer();
    const teams = teamRangesOf(call, eventId);

    const cause = 'box fetches its tools at the first boot';
    expect((await call(getEventHosts, { eventId })).Warning).toContain(cause);
    await expect(teams.act('launch')).rejects.toThrow(cause);
    await expect(teams.act('launch', teamId)).rejects.toThrow(cause);
    await call(updateTeamRangeSettings, { eventId, internet: true });
    await teams.act('launch');
    await teams.reach('Ready');
  });

  test('quotas refuse a launch, a system, a start and an event before anything is made', async () => {
    const tenant = await aTenant(['us-east-1', 'eu-west-1']);
    const { call } = tenant;
    const refusal = (cause: string) => ({
      code: 'resource_limits',
      message: `Exceeds Resource limits: ${cause}`,
    });
    const range = await blankRange(call, { Host });
    await range.add(MICRO);
    const templateId = await templateOf(call, range.VpcId);
    await finished(call, call(setPower, { VpcId: range.VpcId, Power: 'off' }));

    Object.assign(tenant.region(), { vpcQuota: 1, vcpuQuota: 1 });
    for (const input of [{ Name: 'More', Subnets: TWO_SUBNETS, Host }, { LabId: templateId }])
      await expect(call(launchRange, input)).rejects.toMatchObject(refusal('VPCs: 1 more'));
    await expect(range.beginAdding(MICRO)).rejects.toMatchObject(refusal('vCPUs: 2 more'));
    await expect(call(setPower, { VpcId: range.VpcId, Power: 'on' })).rejects.toMatchObject(
      refusal('vCPUs: 2 more'),
    );

    const { eventId, update, addPlayer } = await anEvent(server, { manager: tenant });
    await update({ templateId });
    const [{ teamId }] = [await addPlayer(), await addPlayer()];
    const teams = teamRangesOf(call, eventId);
    expect((await call(getEventHosts, { eventId })).Warning).toContain('VPCs: 2 more');
    await expect(teams.act('launch')).rejects.toMatchObject(refusal('VPCs: 2 more'));
    await expect(teams.act('launch', teamId)).rejects.toMatchObject(refusal('VPCs: 1 more'));
    expect(tenant.region().ranges.size).toBe(1);

    // Another region has room, and gets one copy of the disk for both teams.
    await expect(call(updateTeamRangeSettings, { eventId, host: 'ap-south-1' })).rejects.toThrow('no host');
    await call(updateTeamRangeSettings, { eventId, host: 'eu-west-1' });
    await teams.act('launch');
    await teams.reach('Ready', 'Ready');
    expect(tenant.region('eu-west-1').ranges.size).toBe(2);
    expect(aws.copies.filter((copy) => copy.endsWith(tenant.organisationId))).toHaveLength(1);
  });
});

describe('systems', () => {
  test('a custom AMI is checked, and decides the least disk and the price', async () => {
    const { call } = await aTenant();
    const [AMI, unknown] = ['ami-0123456789abcdef0', 'ami-01234567'];
    aws.amis.set(AMI, { name: 'dc', windows: true, diskGb: 73 });
    const check = (id: string) => call(validateImageReference, { Host, AMI: id });
    expect(await check('ami-0123')).toMatchObject({ IsValid: false, ValidationMessage: 'Not valid AMI' });
    expect(await check(unknown)).toMatchObject({ IsValid: false, ValidationMessage: 'No such AMI' });
    expect(await check(AMI)).toMatchObject({ IsValid: true, DiskSize: 73 });

    const range = await blankRange(call, { Host });
    await expect(range.beginAdding({ ...MICRO, ImageAmi: unknown })).rejects.toThrow('AMI is not valid');
    await expect(range.beginAdding({ ...MICRO, ImageAmi: AMI, DiskSize: 72 })).rejects.toThrow(
      'at least 73 GB',
    );
    const id = await range.add({ Type: 't3.medium', ImageAmi: AMI });
    // $0.06 with the licence, and 73 GB x 0.1 / 730.
    expect(await range.system(id)).toMatchObject({
      ImageId: AMI,
      OS: 'Windows (dc)',
      Kind: 'vm',
      Cost: 0.07,
    });
  });

  test("a Windows password becomes the console's, again for a fresh disk, and is not awaited for ever", async () => {
    const tenant = await aTenant();
    const { call } = tenant;
    const { db, secrets } = server.services;
    const range = await blankRange(call, { Host });
    const windows = { ImageId: 'windows-2022', Type: 't3.medium' };
    const id = await range.add(windows);
    async function stored() {
      const system = await db
        .selectFrom('systems')
        .selectAll()
        .where('id', '=', id)
        .executeTakeFirstOrThrow();
      return secrets.open(system.credentials.console!.sealedPassword!);
    }
    await fetchLatePasswords(server.services);
    expect((await range.system(id)).RetrievingCredentials).toBe(true);

    tenant.region().password = 'first';
    await fetchLatePasswords(server.services);
    expect(await range.system(id)).toMatchObject({
      RetrievingCredentials: false,
      Guacamole: { Protocol: 'RDP', Username: 'Administrator', Port: 3389 },
    });
    expect(await stored()).toBe('first');
    const SnapId = await snapshotOf(call, range.VpcId, id);
    tenant.region().password = 'second';
    await finished(call, call(revertToSnapshot, { VpcId: range.VpcId, InstanceId: id, SnapId: 'original' }));
    expect(await stored()).toBe('second');
    await finished(call, call(revertToSnapshot, { VpcId: range.VpcId, InstanceId: id, SnapId }));
    expect(await stored()).toBe('first');

    tenant.region().password = undefined;
    const silent = await range.add(windows);
    await fetchLatePasswords({ ...server.services, now: () => new Date(Date.now() + 21 * 60_000) });
    expect(await range.system(silent)).toMatchObject({
      RetrievingCredentials: false,
      Guacamole: { HasPassword: false },
    });
  });
});

describe("a template's disks", () => {
  test("are copied into a recipient's account, and each account pays only while it has a use for them", async () => {
    const [giver, keeper, dropper] = [await aTenant(), await aTenant(['eu-west-1']), await aTenant()];
    const id = await anAwsTemplate(giver);
    const release = holdCopies();
    await giver.call(templates.shareTemplate, { id, emails: [keeper.email, dropper.email] });
    await expect
      .poll(() =>
        server.services.db.selectFrom('diskCopies').selectAll().where('status', '=', 'pending').execute(),
      )
      .toHaveLength(2);
    expect(await templatesOf(keeper)).toMatchObject([{ state: 'copying' }]);
    release();
    for (const each of [keeper, dropper])
      await expect.poll(() => templatesOf(each)).toMatchObject([{ state: 'ready' }]);
    const held = () =>
      [giver.region(), keeper.region('eu-west-1'), dropper.region()].map(({ disks }) => disks.size);
    expect(held()).toEqual([1, 1, 1]);

    await dropper.call(templates.deleteTemplate, { id: (await templatesOf(dropper))[0]!.id });
    await expect.poll(held).toEqual([1, 1, 0]);
    await giver.call(templates.deleteTemplate, { id });
    await expect.poll(held).toEqual([0, 1, 0]);

    const kept = (await templatesOf(keeper))[0]!.id;
    expect(await choicesFor(keeper, kept)).toMatchObject({
      Default: 'eu-west-1',
      Hosts: [{}, { Disks: 'here' }],
    });
    await finished(
      keeper.call,
      keeper.call(deleteRange, { vpcId: (await rangeFrom(keeper.call, kept)).VpcId }),
    );
    await keeper.call(templates.deleteTemplate, { id: kept });
    await expect.poll(held).toEqual([0, 0, 0]);
  });

  test('that cannot be copied fail the share or the launch with the reason, and Retry tries again', async () => {
    const [giver, recipient] = [await aTenant(['us-east-1', 'eu-west-1']), await aTenant()];
    const id = await anAwsTemplate(giver);
    aws.beforeCopy = () => Promise.reject(new Error('It is encrypted'));
    const failure = 'A disk could not be copied. It is encrypted';
    await giver.call(templates.shareTemplate, { id, emails: [recipient.email] });
    await expect.poll(() => templatesOf(recipient)).toMatchObject([{ state: 'failed', failure }]);

    const started = await giver.call(launchRange, { LabId: id, Host: 'eu-west-1' });
    expect((await ended(giver.call, started)).Failure).toContain(failure);
    expect((await choicesFor(giver, id)).Hosts[2]).toMatchObject({ Disks: 'to copy', CopyFailure: failure });
    aws.beforeCopy = undefined;
    await finished(giver.call, giver.call(retryRange, { VpcId: started.VpcId }));
  });

  test("reach a publisher's regions with a status each, and outlast the publisher's account", async () => {
    const publisher = await aTenant(['us-east-1', 'eu-west-1'], { isOperator: true });
    const { call } = publisher;
    const { ScenarioId: id } = await call(scenarios.createScenario, { name: 'Cloud', description: 'On AWS' });
    await call(scenarios.updateScenario, { id, templateId: await anAwsTemplate(publisher) });
    const read = () => call(scenarios.getScenario, { id });
    const statuses = async () =>
      (await read()).PublishingStatus.map(({ Region, Status }) => `${Region} ${Status}`);
    const release = holdCopies();
    await call(scenarios.publishScenario, { id });
    await expect.poll(statuses).toEqual(['local not published', 'us-east-1 done', 'eu-west-1 copying']);
    release();
    await expect.poll(statuses).toEqual(['local not published', 'us-east-1 done', 'eu-west-1 done']);

    const reader = await aTenant(['ap-south-1', 'us-west-2']);
    const LabId = (await reader.call(scenarios.getScenario, { id: (await read()).PublicScenarioId! }))
      .TemplateId!;
    const disks = async () => (await choicesFor(reader, LabId)).Hosts.map(({ Disks }) => Disks);
    expect(await disks()).toEqual(['rebuilt', 'to copy', 'to copy']);
    await rangeFrom(reader.call, LabId);
    for (const Abandon of [false, true])
      await expect(call(api.forgetAws, { Abandon })).rejects.toThrow('the scenario Cloud uses it');
    await call(scenarios.updateScenario, { id, templateId: null });
    await call(api.forgetAws, {});
    expect([publisher.region().disks.size, publisher.region('eu-west-1').disks.size]).toEqual([0, 0]);
    expect(await disks()).toEqual(['rebuilt', 'here', 'to copy']);
    await rangeFrom(reader.call, LabId, { Host: 'us-west-2' });
  });
});

describe('letting go', () => {
  test('is refused while a region holds something, and while its AMIs cannot be removed', async () => {
    const tenant = await aTenant(['us-east-1', 'eu-west-1']);
    const { call } = tenant;
    await anAwsTemplate(tenant);
    const { VpcId } = await blankRange(call, { Host });
    await expect(call(api.setAwsRegions, { Regions: ['eu-west-1'] })).rejects.toThrow(
      'us-east-1 still holds',
    );
    await call(api.setAwsRegions, { Regions: [Host] });
    expect(await hostIds(tenant)).toEqual(['local', Host]);
    await expect(call(api.forgetAws, {})).rejects.toThrow('still holds ranges');
    expect(await templatesOf(tenant)).toHaveLength(1);

    await finished(call, call(deleteRange, { vpcId: VpcId }));
    tenant.region().setAvailable(false);
    await expect(call(api.forgetAws, {})).rejects.toThrow('Could not remove the AMIs');
    expect(await templatesOf(tenant)).toHaveLength(1);
    tenant.region().setAvailable(true);
    await call(api.forgetAws, {});
    expect(await tenant.region().holdings()).toEqual([]);
    expect(await hostIds(tenant)).toEqual(['local']);
  });

  test('what was abandoned is found by the sweep, which leaves what is in use', async () => {
    const tenant = await aTenant();
    const { call } = tenant;
    await anAwsTemplate(tenant);
    const abandoned = await blankRange(call, { Host });
    const { reached } = tenant.region().hold(({ verb }) => verb === 'startSystem');
    await abandoned.beginAdding(MICRO);
    await reached;
    await call(api.forgetAws, { Abandon: true });
    await expect
      .poll(() => tenant.region().calls.findLast(({ verb }) => verb === 'startSystem')!.signal!.aborted)
      .toBe(true);
    tenant.region().before = undefined;
    expect((await call(listRanges, {})).labs).toEqual([]);

    await connectAws(tenant, ACCOUNT);
    const used = await blankRange(call, { Host });
    await used.add(MICRO);
    await templateOf(call, used.VpcId);
    const { Orphans } = await call(api.listOrphans, {});
    expect(Orphans.map(({ Kind }) => Kind)).toEqual(['VPC', 'instance', 'AMI']);
    const Owners = [...Orphans.map(({ Owner }) => Owner), used.VpcId];
    expect((await call(api.removeOrphans, { Owners })).Removed).toBe(3);
    expect((await call(api.listOrphans, {})).Orphans).toEqual([]);
    expect((await tenant.region().holdings()).map(({ kind }) => kind)).toEqual(['VPC', 'instance', 'AMI']);
  });

  test('an organisation that is deleted leaves nothing in its account', async () => {
    const tenant = await aTenant();
    await anAwsTemplate(tenant);
    await blankRange(tenant.call, { Host });
    const organisation = server.services.db
      .updateTable('organisations')
      .where('id', '=', tenant.organisationId);
    await organisation.set({ product: 'community' }).execute();
    server.services.authenticator.accessChanged([tenant.userId]);
    await tenant.call(deleteAccount, { withOrganisation: true });
    await expect.poll(() => tenant.region().holdings()).toEqual([]);
  });
});
