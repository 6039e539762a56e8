// One range on the double, with guests that speak SSH and run nothing.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as ec2 from '@aws-sdk/client-ec2';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { allowAll } from '../../src/contract/ranges/network/rules.ts';
import type { ProviderEvent } from '../../src/engine/provider.ts';
import { generateSshKey } from '../../src/engine/ssh-keys.ts';
import { connectSsh } from '../../src/engine/ssh.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { reachAdminBox } from '../../src/providers/aws/admin-box/route.ts';
import { decryptPassword, generateLaunchKey, publicKeyOf } from '../../src/providers/aws/launch-key.ts';
import { passwordData, passwordOf } from '../support/aws/replies.ts';
import {
  ADMIN,
  FRONT,
  HOST_KEY,
  network,
  openProvider,
  RANGE_KEY,
  system,
  work,
} from '../support/aws/specs.ts';
import { useAwsDouble } from '../support/aws/use-double.ts';
import { countsOf } from '../support/aws/walk.ts';

const RANGE = 'lab';
const aws = useAwsDouble();
let opened: ReturnType<typeof openProvider>;
let provider: typeof opened.provider;
let direct: ec2.EC2Client;

async function boot(spec: ReturnType<typeof system>) {
  await provider.ensureSystem(RANGE, spec, work);
  await provider.startSystem(RANGE, spec.id, work);
  expect(await provider.awaitSystem(RANGE, spec.id, work)).toBe(true);
}
const instance = async (tag: string, value: string) =>
  (await aws.instances()).find(({ tags }) => tags[`tiltyard:${tag}`] === value)!;
const seen = async () => (await provider.observe(RANGE)).systems.web;
const signIn = async (address: string) => {
  const keys = { hostPublicKey: HOST_KEY.publicKey, privateKey: RANGE_KEY.privateKey };
  (await connectSsh(provider, { rangeId: RANGE, address, ...keys })).end();
};

beforeAll(async () => {
  if (!aws.available) return;
  opened = openProvider(aws.access);
  ({ provider } = opened);
  direct = new ec2.EC2Client(aws.unguarded);
  await provider.ensureNetwork(RANGE, network(), work);
  await boot(system());
});
afterEach(() => void (aws.faultOf = undefined));
afterAll(() => opened?.close());

test('a system leaves through the admin box, asks it for names, and answers with the key that we pin', async () => {
  expect(await instance('system', 'web')).toMatchObject({
    publicAddress: null,
    defaultRoute: '10.10.255.244',
    dhcp: { 'domain-name-servers': ['10.10.255.244'], 'domain-name': ['lab.test'] },
  });
  expect((await instance('role', 'admin-box')).defaultRoute).toMatch(/^igw-/);
  await signIn('10.10.0.10');
});

test("Amazon's resolver is off while the Internet is, also after a call that failed", async () => {
  const answers = async () => (await instance('system', 'web')).amazonResolver;
  expect(await answers()).toBe(false);
  await provider.ensureNetwork(RANGE, network({ egress: { allowed: [], blocked: [] } }), work);
  expect(await answers()).toBe(true);

  aws.faultOf = ({ action }) =>
    action === 'ModifyVpcAttribute' ? { refuse: 'UnauthorizedOperation' } : undefined;
  await expect(provider.ensureNetwork(RANGE, network(), work)).rejects.toThrow('can update its stack');
  expect((await provider.observe(RANGE)).networkVersion).toBeUndefined();
  aws.faultOf = undefined;
  await provider.ensureNetwork(RANGE, network(), work);
  expect(await answers()).toBe(false);
});

test('a disk that is later than a restored backup knows is kept, and the next revert still replaces it', async () => {
  const interfaces = [{ subnetId: 'front', address: '10.10.0.40' }];
  async function instanceAt(diskGeneration: number) {
    await provider.ensureSystem(RANGE, system({ id: 'later', interfaces, diskGeneration }), work);
    return (await instance('system', 'later')).id;
  }
  const reverted = await instanceAt(2);
  expect(await instanceAt(1)).toBe(reverted);
  expect(await instanceAt(2)).not.toBe(reverted);
  await provider.removeSystem(RANGE, 'later', work);
});

test("a refusal of either listing that a range is observed by is the host's problem, until it ends", async () => {
  const unsubscribe = provider.subscribe(() => {});
  for (const refused of ['DescribeInstances', 'DescribeVpcs']) {
    aws.faultOf = ({ action }) => (action === refused ? { refuse: 'UnauthorizedOperation' } : undefined);
    await expect.poll(() => provider.status().checks[0]!.Detail).toContain(`may not call ${refused}`);
    expect(provider.status().ready).toBe(false);
  }
  aws.faultOf = undefined;
  await expect.poll(() => provider.status().ready).toBe(true);
  unsubscribe();
});

test("a subnet's group holds its rules, each once, and the admin box's way in", async () => {
  const rule = (protocol: any, ipRange: string, fromPort = 0, toPort = 65535) => ({
    ...allowAll(ipRange, 'é'),
    protocol,
    fromPort,
    toPort,
  });
  const inbound = [
    rule('tcp', '10.10.1.7/24', 80, 90),
    rule('tcp', '10.10.1.0/24', 80, 90),
    rule('icmp', '0.0.0.0/0'),
  ];
  await provider.ensureNetwork(
    RANGE,
    network({ subnets: [ADMIN, { ...FRONT, inbound, outbound: [] }] }),
    work,
  );

  const Filters = [{ Name: 'tag:tiltyard:subnet', Values: ['front'] }];
  const [group] = (await direct.send(new ec2.DescribeSecurityGroupsCommand({ Filters }))).SecurityGroups!;
  const lines = (permissions: ec2.IpPermission[] = []) =>
    permissions
      .flatMap((each) =>
        each.IpRanges!.map(({ CidrIp }) =>
          [each.IpProtocol, each.FromPort, each.ToPort, CidrIp].join(' ').replace(/ +/g, ' '),
        ),
      )
      .toSorted();
  expect(lines(group!.IpPermissions)).toEqual([
    '-1 10.10.255.244/32',
    'icmp -1 -1 0.0.0.0/0',
    'tcp 80 90 10.10.1.0/24',
  ]);
  expect(lines(group!.IpPermissionsEgress)).toEqual([
    'tcp 53 53 10.10.255.244/32',
    'udp 53 53 10.10.255.244/32',
  ]);
});

test('too many rules name their quota, and leave the network as damaged until it is mended', async () => {
  const inbound = Array.from({ length: 60 }, (_, index) => allowAll(`192.0.2.${index}/32`, ''));
  await expect(
    provider.ensureNetwork(RANGE, network({ subnets: [ADMIN, { ...FRONT, inbound }] }), work),
  ).rejects.toThrow(/rules per security group.*vpc\/quotas\/L-0EA8095F/);
  expect((await provider.observe(RANGE)).networkVersion).toBeUndefined();
  await provider.ensureNetwork(RANGE, network(), work);
  expect((await provider.observe(RANGE)).networkVersion).toBe(network().version);
});

test('quotas are checked ahead against all that the account holds', async () => {
  // The default VPC and this range's make two of five. Two instances take four vCPUs, and each new admin box two.
  expect(await provider.account!.overQuota({ ranges: 3, vcpu: 22 })).toBeUndefined();
  expect((await provider.account!.overQuota({ ranges: 4, vcpu: 21 }))!.split('\n')).toEqual([
    expect.stringMatching(
      /"VPCs per Region" in us-east-1 is 5, with 2 in use, and this needs 4 more.*https:.*L-F678F1CE$/,
    ),
    expect.stringMatching(/Standard.* is 32, with 4 in use, and this needs 29 more.*L-1216C47A$/),
  ]);
  expect(await provider.account!.overQuota({ ranges: 5, vcpu: 0 })).toMatch(
    /Internet gateways.*\n.*Elastic IPs/,
  );
});

test('an admin box that shows another host key than its console did is not signed in to', async () => {
  const paper = aws.guests.paperOf((await instance('role', 'admin-box')).id);
  const { hostKey } = paper;
  paper.hostKey = generateSshKey().privateKey;
  const restarted = openProvider(aws.access);
  await expect(restarted.provider.dial(RANGE, '10.10.0.10', 22)).rejects.toThrow(
    'Something else answers there',
  );
  paper.hostKey = hostKey;
  (await restarted.provider.dial(RANGE, '10.10.0.10', 22)).destroy();
  restarted.close();
});

test('a connection through the admin box closes when its system hangs up, and is cut when the way in is', async () => {
  const [web, box] = [await instance('system', 'web'), await instance('role', 'admin-box')];
  const connectionsTo = ({ id }: typeof web) => [...aws.guests.paperOf(id).connections];
  const dial = async () => (await provider.dial(RANGE, '10.10.0.10', 22)).resume();

  // As OpenSSH does it: an end of data, with the channel left open for what we may still send.
  const ended = await dial();
  (connectionsTo(web).at(-1) as any).eof();
  await expect.poll(() => ended.closed).toBe(true);

  const cut = await dial();
  for (const connection of connectionsTo(box)) connection.destroy();
  await expect.poll(() => cut.closed).toBe(true);
  expect([ended.readableEnded, cut.readableEnded]).toEqual([true, false]);
});

test('with a double, an address that is not on loopback is never dialled', async () => {
  // A name that cannot resolve, so that nothing would be reached even without the guard.
  await expect(reachAdminBox('elsewhere.invalid')).rejects.toThrow('is not in 127.0.0.0/8');
});

test("a stop from inside is told and respected, and EC2's own is not", async () => {
  const events: ProviderEvent[] = [];
  const unsubscribe = provider.subscribe((event) => events.push(event));
  await expect.poll(() => events.length).toBe(1);
  const { id } = await instance('system', 'web');
  await aws.halt(id, 'Client.InstanceInitiatedShutdown');
  await expect.poll(() => events[1]).toEqual({ type: 'range', rangeId: RANGE });
  unsubscribe();
  expect(await seen()).toMatchObject({ running: false, poweredOff: true });

  await aws.halt(id, 'Server.ScheduledStop');
  expect(await seen()).toMatchObject({ running: false, poweredOff: false });
  await boot(system());
});

test('a system that starts while the admin box is off gets its keys when that is back', async () => {
  const off = network({ adminBox: { address: '10.10.255.244', on: false } });
  const reverted = system({ diskGeneration: 2 });
  await provider.ensureNetwork(RANGE, off, work);
  await expect(signIn('10.10.0.10')).rejects.toThrow('The Admin Box is off');
  await boot(reverted);
  expect(await provider.observe(RANGE)).toMatchObject({
    networkVersion: off.version,
    systems: { web: { version: reverted.version } },
  });

  await provider.ensureNetwork(RANGE, network(), work);
  expect((await seen())!.version).not.toBe(reverted.version);
  await provider.ensureSystem(RANGE, reverted, work);
  await signIn('10.10.0.10');
});

test('a second interface is removed though it is slow to detach, and a denial that lasts is a failure', async () => {
  const one = system({ diskGeneration: 2 });
  const second = { subnetId: 'front', address: '10.10.0.11' };
  await provider.ensureSystem(RANGE, { ...one, interfaces: [...one.interfaces, second] }, work);
  expect((await instance('system', 'web')).addresses).toHaveLength(2);

  aws.faultOf = ({ action }) =>
    action === 'DetachNetworkInterface' ? { refuse: 'UnauthorizedOperation' } : undefined;
  await expect(provider.ensureSystem(RANGE, one, work)).rejects.toThrow(
    'may not call DetachNetworkInterface',
  );

  // This answer passes for done, so the delete that follows finds the interface attached.
  const answers = [{ refuse: 'InvalidAttachmentID.NotFound' }];
  aws.faultOf = ({ action }) => (action === 'DetachNetworkInterface' ? answers.pop() : undefined);
  await provider.ensureSystem(RANGE, one, work);
  expect(answers).toEqual([]);
  expect(await countsOf(aws)).toMatchObject({ interface: 2 });
});

test('a Windows system is set up by PowerShell, and only our key opens its password', async () => {
  await boot(
    system({
      id: 'dc',
      hostname: 'dc',
      imageId: 'windows-2022',
      diskGb: 30,
      interfaces: [{ subnetId: 'front', address: '10.10.0.20' }],
    }),
  );
  const { id, userData, publicKey } = await instance('system', 'dc');
  expect(userData).toContain(`<powershell>\n$launchKey = '${publicKey}'`);
  expect(aws.guests.paperOf(id).told).toMatchObject([{ NAME: 'dc', RANGE_KEY: RANGE_KEY.publicKey }]);
  await signIn('10.10.0.20');

  expect(await provider.account!.windowsPassword(RANGE, 'dc')).toBeUndefined();
  expect(await provider.account!.windowsPassword(RANGE, 'dc')).toBe(passwordOf(id));
  const [one, other] = await Promise.all([generateLaunchKey(), generateLaunchKey()]);
  const sealed = /Data>([^<]+)<\/pass/.exec(passwordData(id, publicKeyOf(one)).body)![1]!;
  expect(decryptPassword(one, sealed)).toBe(passwordOf(id));
  expect(() => decryptPassword(other, sealed)).toThrow(/not encrypted to the key|too large/);
});

test("a playbook's output comes in bounded lines, and too much of it stops the job", async () => {
  const paper = aws.guests.paperOf((await instance('role', 'admin-box')).id);
  const job = { id: 'job', command: ['true'], input: Buffer.from('given'), timeLimitSeconds: 60 };
  const lengths: number[] = [];
  const run = () => provider.runPlaybook(RANGE, job, { ...work, log: (line) => lengths.push(line.length) });

  paper.jobOutput = `one\n${'x'.repeat(20_000)}`;
  expect(await run()).toEqual({ exitCode: 0 });
  expect(lengths).toEqual([3, 16_384, 3616]);
  paper.jobOutput = '\n'.repeat(300_000);
  await expect(run()).rejects.toThrow('after 16 MB of output');
});

test('no private key was ever sent to EC2', () => {
  const sent = aws.calls.flatMap(({ parameters }) => Object.values(parameters));
  const readable = sent.flatMap((value) => [value, Buffer.from(value, 'base64').toString()]).join('\n');
  expect(readable).toContain('tiltyard-admin-box');
  expect(readable).not.toContain('PRIVATE KEY');
});

test('disks are saved all or none, and a revert to one that is gone keeps the present disk', async () => {
  const before = await aws.inventory();
  const { id } = await instance('system', 'dc');
  aws.faultOf = ({ action, parameters }) =>
    action === 'CreateImage' && parameters.InstanceId === id
      ? { refuse: 'SnapshotLimitExceeded' }
      : undefined;
  const disks = ['web', 'dc'].map((systemId) => ({ systemId, diskId: `of-${systemId}` }));
  await expect(provider.saveDisks(RANGE, disks, work)).rejects.toThrow('SnapshotLimitExceeded');
  await expect(
    provider.ensureSystem(RANGE, system({ savedDiskId: 'of-web', diskGeneration: 3 }), work),
  ).rejects.toThrow('is gone');
  expect(await aws.inventory()).toEqual(before);
});

test("all that we made is listed with its owner and removed by it, and nothing of anyone else's is", async () => {
  await provider.saveDisks(RANGE, [{ systemId: 'web', diskId: 'kept' }], work);
  const ours = await aws.inventory();
  for (const Tags of [
    [{ Key: 'tiltyard:range', Value: RANGE }],
    [
      { Key: 'tiltyard:range', Value: RANGE },
      { Key: 'tiltyard:installation', Value: 'theirs' },
    ],
  ])
    await direct.send(
      new ec2.CreateVpcCommand({
        CidrBlock: '10.10.0.0/16',
        TagSpecifications: [{ ResourceType: 'vpc', Tags }],
      }),
    );

  const holdings = await provider.account!.holdings();
  const ids = (all: { id: string }[]) => all.map(({ id }) => id).toSorted();
  expect(ids(holdings)).toEqual(ids(ours));
  const kindsOf = (owner: 'systemId' | 'diskId', id: string) =>
    holdings.filter((each) => each[owner] === id).map(({ kind }) => kind);
  expect(kindsOf('systemId', 'dc')).toEqual(['instance', 'volume', 'network interface']);
  expect(kindsOf('diskId', 'kept')).toEqual(['AMI', 'snapshot']);

  await provider.removeSystem(RANGE, 'dc', work);
  expect(await aws.inventory()).toHaveLength(ours.length + 2 - 3);
  await provider.removeRange(RANGE, work);
  await provider.removeDisks(['kept', 'never-made'], work);
  expect(await countsOf(aws)).toEqual({ vpc: 2 });
});

test('`tiltyard aws check` reports each step, and leaves nothing whether it passes or fails', async () => {
  const check = (...flags: string[]) =>
    promisify(execFile)(process.execPath, [packagePath('bin/tiltyard.js'), 'aws', 'check', ...flags], {
      env: aws.env,
    });
  const before = await aws.inventory();

  aws.faultOf = ({ action }) =>
    action === 'CreateRouteTable' ? { refuse: 'UnauthorizedOperation' } : undefined;
  await expect(check('--yes')).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /failed after \d+ s: The AWS role may not call CreateRouteTable.*\nRemove it all/,
    ),
  });
  expect(await aws.inventory()).toEqual(before);

  aws.faultOf = undefined;
  const { stdout } = await check('--yes', '--windows');
  expect(stdout.match(/^ {2}ok in/gm)).toHaveLength(15);
  expect(stdout).toContain('This account can host ranges.');
  expect(await aws.inventory()).toEqual(before);
}, 300_000);
