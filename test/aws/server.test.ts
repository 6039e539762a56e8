// The real server, provider and SDK against the double, for what could bill or vanish there without being seen.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { restoreBackup } from '../../src/cli/backup/restore.ts';
import { takeBackup } from '../../src/cli/backup/take.ts';
import { createClient } from '../../src/contract/client.ts';
import * as api from '../../src/contract/hosts/aws/endpoints.ts';
import { getHosting } from '../../src/contract/hosts/hosting.ts';
import { resumePaused } from '../../src/contract/installation/operator/paused.ts';
import { listTemplates } from '../../src/contract/library/templates/endpoints.ts';
import { getUserInfo } from '../../src/contract/people/auth/endpoints.ts';
import { deleteRange, getRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation, listOperations } from '../../src/contract/ranges/operations/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { createGateway } from '../../src/providers/aws/connect/gateway.ts';
import { startServer } from '../../src/server/server.ts';
import { useAwsDouble } from '../support/aws/use-double.ts';
import { blankRange, finished, type TestRange } from '../support/ranges.ts';
import { freePort, scratchFolder } from '../support/scratch.ts';
import { type TestUser, useTestServer } from '../support/server.ts';
import { snapshotOf, templateOf } from '../support/templates.ts';

const aws = useAwsDouble();
const server = useTestServer({}, async () => createGateway(aws.access));
afterEach(() => void (aws.faultOf = undefined));

const [Host, OTHER] = ['us-east-1', 'eu-west-1'] as const;
let operator: TestUser;
let call: TestUser['call'];
let range: TestRange;
let web: string;

const instanceWith = async (tag: string, value: string) =>
  (await aws.instances()).find(({ tags }) => tags[`tiltyard:${tag}`] === value);
const stateOf = async (id: string) => (await range.system(id)).State;
const power = (Power: 'on' | 'off', ...ids: string[]) =>
  call(setPower, { VpcId: range.VpcId, Power, InstanceIds: ids.length > 0 ? ids : undefined });

const terminate = async (tag: string, value: string) => aws.terminate((await instanceWith(tag, value))!.id);

beforeAll(async () => {
  if (!aws.available) return;
  operator = await server.addUser({ isOperator: true, isManager: true });
  ({ call } = operator);
  await call(api.connectOwnAccount, { Region: Host });
  range = await blankRange(call, { Host });
  web = await range.add({ Name: 'web' });
});

test('a terminated instance is shown as that, and comes back only when it is named', async () => {
  const SnapId = await snapshotOf(call, range.VpcId, web);
  await terminate('system', web);
  await expect.poll(() => range.system(web)).toMatchObject({ State: 'terminated', EC2State: 'stopped' });
  await expect
    .poll(async () => (await call(listOperations, { vpcId: range.VpcId })).Operations[0])
    .toMatchObject({
      Title: 'web was terminated',
      Status: 'failed',
      Failure: expect.stringContaining('its disk is gone'),
    });
  await finished(call, power('on'));
  await expect(snapshotOf(call, range.VpcId)).rejects.toThrow('web: The system was terminated');
  expect([await stateOf(web), await instanceWith('system', web)]).toEqual(['terminated', undefined]);

  await finished(call, power('on', web));
  expect(await range.system(web)).toMatchObject({ State: 'running' });
  const stock = (await instanceWith('system', web))!.imageId;

  // One that is off can be terminated too, and a snapshot brings its work back.
  await finished(call, power('off', web));
  await terminate('system', web);
  await expect.poll(() => stateOf(web)).toBe('terminated');
  await finished(call, call(revertToSnapshot, { VpcId: range.VpcId, InstanceId: web, SnapId }));
  await finished(call, power('on', web));
  expect((await instanceWith('system', web))!.imageId).not.toBe(stock);
});

test("a terminated admin box waits for the range's Start", async () => {
  const box = (await range.read()).Systems.find(({ AdminBox }) => AdminBox)!.InstanceId;
  await terminate('role', 'admin-box');
  await expect.poll(() => stateOf(box)).toBe('terminated');
  // Any work in the range brings its network in line first.
  await finished(call, power('off', web));
  expect(await instanceWith('role', 'admin-box')).toBeUndefined();
  await finished(call, power('on'));
  expect([await stateOf(box), await stateOf(web)]).toEqual(['running', 'running']);
});

test('work that AWS refuses says why it waits, and then goes on', async () => {
  aws.faultOf = () => ({ refuse: 'AuthFailure' });
  const started = await power('off', web);
  const cause = 'AWS refused the credentials';
  const operation = () => call(getOperation, { id: started.OperationId });
  await expect.poll(async () => (await operation()).Waiting).toContain(`Waiting for AWS us-east-1. ${cause}`);
  expect((await call(getHosting, {})).Hosts[1]).toMatchObject({ Problem: expect.stringContaining(cause) });
  const member = await server.addUser({ organisationId: operator.organisationId });
  expect((await member.call(getHosting, {})).Hosts[1]).toEqual({
    Id: Host,
    Name: `AWS ${Host}`,
    Kind: 'aws',
    Capabilities: expect.objectContaining({ Billed: true, Imports: false }),
    Ready: false,
    Checks: [],
  });

  aws.faultOf = undefined;
  await finished(call, started);
  expect((await operation()).Waiting).toBeUndefined();
  await finished(call, power('on', web));
});

test('a restored copy makes no call to AWS until its operator resumes it', async () => {
  const scratch = await scratchFolder('restored');
  onTestFinished(() => rm(scratch, { recursive: true }));
  const { config, log } = server.services;
  const target = { data: join(scratch, 'data'), databaseUrl: undefined };
  await takeBackup(config.data, join(scratch, 'backup'), () => {});
  await restoreBackup(join(scratch, 'backup'), target, () => {});

  // The copy has a key of its own, which tells its calls from the original's.
  const credentials = { accessKeyId: 'copy', secretAccessKey: 'copy' };
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const copy = await startServer({
    config: { ...config, ...target, port, url },
    providers: [],
    loadAws: async () => createGateway({ ...aws.access, credentials }),
    log,
  });
  onTestFinished(copy.stop);
  const callCopy = createClient({ baseUrl: url, token: operator.token });

  expect((await callCopy(getUserInfo, {})).Paused).toEqual(['aws']);
  expect((await call(getUserInfo, {})).Paused).toEqual([]);
  const stop = await callCopy(setPower, { VpcId: range.VpcId, Power: 'off', InstanceIds: [web] });
  await expect(callCopy(api.listOrphans, {})).rejects.toThrow('AWS is paused');
  expect(await callCopy(getOperation, { id: stop.OperationId, wait: 1 })).toMatchObject({
    Status: 'running',
    Waiting: expect.stringContaining('restored from a backup'),
  });
  expect(aws.calls.filter(({ accessKey }) => accessKey === 'copy')).toEqual([]);

  // The original has stopped, as far as AWS can tell.
  aws.faultOf = ({ accessKey }) => (accessKey === 'copy' ? undefined : { refuse: 'AuthFailure' });
  await callCopy(resumePaused, { What: 'aws' });
  await finished(callCopy, stop);
  expect((await instanceWith('system', web))!.on).toBe(false);
  await finished(callCopy, callCopy(setPower, { VpcId: range.VpcId, Power: 'on' }));
  expect((await callCopy(getRange, { vpcId: range.VpcId })).State).toBe('Running');
  expect((await callCopy(getUserInfo, {})).Paused).toEqual([]);
});

test('a Forget that AWS interrupts keeps the templates, says which it has harmed, and can be repeated', async () => {
  await expect.poll(async () => (await call(getHosting, {})).Hosts[1]!.Ready).toBe(true);
  const images = async () => (await aws.inventory()).filter(({ kind }) => kind === 'image');
  const before = await images();
  await templateOf(call, range.VpcId, { name: 'Whole' });
  const { id: guarded } = (await images()).find(({ id }) => !before.some((each) => each.id === id))!;
  await templateOf(call, range.VpcId, { name: 'Harmed' });
  await finished(call, call(deleteRange, { vpcId: range.VpcId }));
  const states = async () =>
    (await call(listTemplates, {})).templates.map(({ name, state }) => `${name} ${state}`).toSorted();

  aws.faultOf = () => ({ refuse: 'AuthFailure' });
  await expect(call(api.forgetAws, {})).rejects.toThrow('so it stays connected');
  expect(await states()).toEqual(['Harmed ready', 'Whole ready']);
  aws.faultOf = ({ action, parameters }) =>
    action === 'DeregisterImage' && parameters.ImageId === guarded ? { refuse: 'Blocked' } : undefined;
  await expect(call(api.forgetAws, {})).rejects.toThrow('so it stays connected');
  expect(await states()).toEqual(['Harmed failed', 'Whole ready']);

  aws.faultOf = undefined;
  await call(api.forgetAws, {});
  expect([await states(), await aws.inventory()]).toEqual([[], []]);
});

test('what was left in one region is told beforehand, and swept after connecting in another', async () => {
  await call(api.connectOwnAccount, { Region: OTHER });
  await (await blankRange(call, { Host: OTHER })).add({ DiskSize: 73 });
  // Two t3.micro at $0.0104, and 73 GB x 0.1 / 730.
  expect((await call(api.getAws, {})).Account!.Billed).toEqual([
    { Region: OTHER, Instances: 2, DiskGb: 73, Addresses: 1, Amis: 0, Cost: 0.031 },
  ]);
  await call(api.forgetAws, { Abandon: true });
  await call(api.connectOwnAccount, { Region: Host });

  const closed = (name: string) => {
    aws.faultOf = ({ region }) => (region === name ? { refuse: 'UnauthorizedOperation' } : undefined);
  };
  closed(Host);
  await expect(call(api.listOrphans, {})).rejects.toThrow('may not call');
  closed('sa-east-1');
  const { Orphans, Unchecked } = await call(api.listOrphans, {});
  expect(Unchecked).toEqual([{ Region: 'sa-east-1', Cause: expect.stringContaining('may not call') }]);
  const left = await aws.inventory({ region: OTHER });
  expect(left.filter(({ kind }) => kind === 'instance')).toHaveLength(2);
  expect(Orphans.map(({ Region, Id }) => `${Region} ${Id}`).toSorted()).toEqual(
    left.map(({ id }) => `${OTHER} ${id}`).toSorted(),
  );

  await call(api.removeOrphans, { Owners: Orphans.map(({ Owner }) => Owner) });
  expect(await aws.inventory({ region: OTHER })).toEqual([]);
});
