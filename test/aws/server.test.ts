// The real server, provider and SDK against the double, for what could bill or vanish there without being seen.
import { afterEach, beforeAll, expect, test } from 'vitest';
import * as api from '../../src/contract/aws/endpoints.ts';
import { getHosting } from '../../src/contract/hosting.ts';
import { getOperation } from '../../src/contract/operations/endpoints.ts';
import { deleteRange, setPower } from '../../src/contract/ranges/endpoints.ts';
import { listTemplates } from '../../src/contract/templates/endpoints.ts';
import { createGateway } from '../../src/providers/aws/connect/gateway.ts';
import { useAwsDouble } from '../support/aws/use-double.ts';
import { blankRange, finished, type TestRange } from '../support/ranges.ts';
import { type TestUser, useTestServer } from '../support/server.ts';
import { templateOf } from '../support/templates.ts';

const aws = useAwsDouble();
const server = useTestServer({}, async () => createGateway(aws.access));
afterEach(() => void (aws.faultOf = undefined));

const [Host, OTHER] = ['us-east-1', 'eu-west-1'] as const;
let operator: TestUser;
let call: TestUser['call'];
let range: TestRange;
let web: string;

const power = (Power: 'on' | 'off', ...ids: string[]) =>
  call(setPower, { VpcId: range.VpcId, Power, InstanceIds: ids.length > 0 ? ids : undefined });

beforeAll(async () => {
  if (!aws.available) return;
  operator = await server.addUser({ isOperator: true, isManager: true });
  ({ call } = operator);
  await call(api.connectOwnAccount, { Region: Host });
  range = await blankRange(call, { Host });
  web = await range.add({ Name: 'web' });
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
    Ready: false,
    Checks: [],
  });

  aws.faultOf = undefined;
  await finished(call, started);
  expect((await operation()).Waiting).toBeUndefined();
  await finished(call, power('on', web));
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
