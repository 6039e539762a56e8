import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { blankRange, ended, finished, openRange, TWO_SUBNETS } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import type { Client } from '../../../contract/client.ts';
import * as api from '../../../contract/ranges/lifecycle/endpoints.ts';
import { ADDRESS_IN_USE } from '../../../contract/ranges/network/validation.ts';
import { getOperation } from '../../../contract/ranges/operations/endpoints.ts';
import { deleteSystem } from '../../../contract/ranges/systems/endpoints.ts';

const server = useTestServer();

let call: Client;
beforeAll(async () => void ({ call } = await server.addUser({ isOperator: true })));
afterEach(() => {
  server.provider.before = undefined;
  server.provider.setAvailable(true);
});

const listed = async () => (await call(api.listRanges, {})).labs.map(({ vpcId }) => vpcId);

describe('a blank range', () => {
  test('gets its admin subnet, admin box and default rules', async () => {
    const range = await (
      await blankRange(call, { Cidr: '192.168.7.9/24', Subnets: [{ name: 'Only', cidr: '192.168.7.0/25' }] })
    ).read();
    expect(range).toMatchObject({
      State: 'Running',
      VpcCidr: '192.168.7.0/24',
      AttackerInterface: '192.168.7.4',
    });
    expect(range.Systems).toMatchObject([{ AdminBox: true, IpAddress: '192.168.7.244', State: 'running' }]);
    expect(
      range.Subnets.map(({ CidrBlock, Inbound }) => [CidrBlock, ...Inbound.map(({ ipRange }) => ipRange)]),
    ).toEqual([
      ['192.168.7.0/25', '192.168.7.0/24', '10.254.254.0/24', '10.254.253.0/24'],
      ['192.168.7.240/28', '192.168.7.0/24', '10.254.254.0/24'],
    ]);
  });

  const subnet = (cidr: string) => ({ Subnets: [{ name: 'a', cidr }] });
  test.for([
    [{ Cidr: '10.0.0.0/8' }, 'Cidr', 'Range Network CIDR is not valid'],
    [{ Subnets: [] }, 'Subnets', 'Range must have at least 1 subnet'],
    [subnet('10.10.0.0/29'), 'Subnets.0.cidr', 'Enter a valid CIDR range from /16 to /28'],
    [subnet('10.11.0.0/24'), 'Subnets.0.cidr', 'CIDR range must be in VPC'],
    [subnet('10.10.255.0/24'), 'Subnets.0.cidr', 'CIDR range overlaps with an existing subnet'],
    [{ AttackerInterface: '10.10.9.9' }, 'AttackerInterface', 'Interface IP must be in a subnet'],
    [
      { type: 'intro', Variables: { domain_name: 'a;b.c' } },
      'Variables.domain_name',
      'Please ensure your DNS name adheres to the format described above',
    ],
  ] as const)('is refused for %j', async ([input, field, message]) => {
    const launch = call(api.launchRange, { Name: 'Bad', Subnets: TWO_SUBNETS, ...(input as object) });
    await expect(launch).rejects.toMatchObject({
      code: 'invalid_input',
      message,
      fields: { [field]: message },
    });
  });

  test('is found by its name and description, with % as plain text', async () => {
    const { VpcId } = await blankRange(call, { Description: 'Done 100% by hand' });
    expect((await call(api.listRanges, { search: '0% BY' })).labs.map((lab) => lab.VpcId)).toEqual([VpcId]);
    expect((await call(api.listRanges, { search: 'D%hand' })).labs).toEqual([]);
  });
});

describe('adding systems', () => {
  test('of ten requests for one address, one wins and nine are told so', async () => {
    const range = await blankRange(call);
    const outcomes = await Promise.allSettled(
      Array.from({ length: 10 }, () => range.beginAdding({ IpAddress: '10.10.0.9' })),
    );
    const refusals = outcomes.flatMap((outcome) =>
      outcome.status === 'rejected' ? outcome.reason.message : [],
    );
    expect(refusals).toEqual(Array.from({ length: 9 }, () => ADDRESS_IN_USE));
  });

  test('at once, each gets an address and a hostname of its own, until the subnet is full', async () => {
    const range = await blankRange(call, { Subnets: [{ name: 'Tiny', cidr: '10.10.0.0/28' }] });
    await Promise.all(Array.from({ length: 10 }, () => range.add({ Name: 'Café Ñ' })));
    const { Systems } = await range.read();
    expect(new Set(Systems.map(({ IpAddress }) => IpAddress)).size).toBe(11);
    expect(Systems.map(({ Hostname }) => Hostname)).toEqual(expect.arrayContaining(['cafe-n', 'cafe-n-10']));
    await expect(range.beginAdding()).rejects.toThrow('no free address left');
  });

  test('one that is still booting holds up no other', async () => {
    const range = await blankRange(call);
    let slow: string | undefined;
    const gate = server.provider.hold(
      ({ verb, systemId }) => verb === 'awaitSystem' && (slow ??= systemId) === systemId,
    );
    const first = await range.beginAdding();
    await gate.reached;
    await range.add();
    expect(await range.read()).toMatchObject({
      State: 'launching systems',
      UnlaunchedSystems: [first.InstanceId],
    });
    gate.release();
    await finished(call, first);
  });

  test('the admin box cannot be deleted', async () => {
    const { VpcId, Systems } = await (await blankRange(call)).read();
    await expect(call(deleteSystem, { VpcId, InstanceId: Systems[0]!.InstanceId })).rejects.toThrow(
      'cannot be deleted',
    );
  });
});

describe.each(['ensureNetwork', 'ensureSystem', 'startSystem', 'awaitSystem'])('at the step %s', (step) => {
  /** A launch with two systems, which are added before the engine has planned anything. */
  async function launchHeld() {
    const known = await listed();
    const firstLook = server.provider.hold(
      ({ verb, rangeId }) => verb === 'observe' && !known.includes(rangeId!),
    );
    const launch = await call(api.launchRange, { Name: 'Held', Subnets: TWO_SUBNETS });
    const range = await openRange(call, launch.VpcId);
    await firstLook.reached;
    const added = [await range.beginAdding(), await range.beginAdding()];
    return { range, added, release: firstLook.release };
  }
  const states = async (range: Awaited<ReturnType<typeof openRange>>) =>
    (await range.read()).Systems.map(({ State }) => State);

  test('a failure shows its cause, spares the other system, and Retry mends it', async () => {
    const { range, added, release } = await launchHeld();
    release();
    server.provider.before = ({ verb, systemId = added[0]!.InstanceId }) => {
      if (verb === step && systemId === added[0]!.InstanceId) throw new Error('Out of string');
    };
    expect(await ended(call, added[0]!)).toMatchObject({
      Status: 'failed',
      Failure: expect.stringContaining('Out of string'),
    });
    await ended(call, added[1]!);
    if (step === 'ensureNetwork')
      expect(await range.read()).toMatchObject({ State: 'Failed', Failure: 'Out of string' });
    else expect(await states(range)).toEqual(['running', 'launch failed', 'running']);

    server.provider.before = undefined;
    await finished(call, call(api.retryRange, { VpcId: range.VpcId }));
    expect(await states(range)).toEqual(['running', 'running', 'running']);
  });

  test('a restart of the server finishes the launch', async () => {
    const { range, added, release } = await launchHeld();
    release();
    const gate = server.provider.hold(({ verb }) => verb === step);
    await gate.reached;
    server.provider.before = undefined;
    await server.restart();
    for (const each of added) await finished(call, each);
    expect(await states(range)).toEqual(['running', 'running', 'running']);
  });

  test('a delete wins', async () => {
    const { range, added, release } = await launchHeld();
    release();
    await server.provider.hold(({ verb }) => verb === step).reached;
    await finished(call, call(api.deleteRange, { vpcId: range.VpcId }));
    expect((await ended(call, added[0]!)).Status).toBe('cancelled');
    expect(server.provider.ranges.has(range.VpcId)).toBe(false);
  });
});

test('reading an operation can wait for its end, or until the time is up', async () => {
  const range = await blankRange(call);
  const gate = server.provider.hold(({ verb }) => verb === 'awaitSystem');
  const { OperationId: id } = await range.beginAdding();
  const patient = call(getOperation, { id, wait: 60 });
  await gate.reached;
  expect((await call(getOperation, { id, wait: 0.05 })).Status).toBe('running');
  gate.release();
  expect((await patient).Status).toBe('succeeded');
});

test('a stop overtakes a start that is under way', async () => {
  const range = await blankRange(call);
  const gate = server.provider.hold(({ verb }) => verb === 'awaitSystem');
  const added = await range.beginAdding();
  await gate.reached;
  await finished(call, call(api.setPower, { VpcId: range.VpcId, Power: 'off' }));

  expect((await ended(call, added)).Status).toBe('cancelled');
  expect((await range.read()).State).toBe('Stopped');
  expect(server.provider.system(range.VpcId, added.InstanceId)!.running).toBe(false);
  await expect.poll(() => server.provider.ranges.get(range.VpcId)!.network!.active).toBe(false);
});

test('while the host is away nothing fails, and work goes on when it is back', async () => {
  const range = await blankRange(call);
  const system = await range.add();
  server.provider.setAvailable(false);
  const stop = await call(api.setPower, { VpcId: range.VpcId, Power: 'off' });
  await expect(range.beginAdding()).rejects.toMatchObject({ code: 'hosting_unavailable' });
  expect((await range.system(system)).State).toBe('stopping');

  server.provider.setAvailable(true);
  await finished(call, stop);
});

describe('deleting', () => {
  test('twice gives the one operation', async () => {
    const { VpcId: vpcId } = await blankRange(call);
    const gate = server.provider.hold(({ verb }) => verb === 'removeRange');
    const [first, second] = await Promise.all([
      call(api.deleteRange, { vpcId }),
      call(api.deleteRange, { vpcId }),
    ]);
    expect(second.OperationId).toBe(first.OperationId);
    gate.release();
    await finished(call, first);
    await expect(call(api.deleteRange, { vpcId })).rejects.toMatchObject({
      code: 'range_not_found',
      message: 'could not find vpc',
    });
  });

  test('that fails shows why, and can be asked for again', async () => {
    const range = await blankRange(call);
    server.provider.before = ({ verb }) =>
      verb === 'removeRange' ? Promise.reject(new Error('Stuck fast')) : undefined;
    expect((await ended(call, call(api.deleteRange, { vpcId: range.VpcId }))).Failure).toBe('Stuck fast');
    expect((await range.read()).State).toBe('Failed');
    server.provider.before = undefined;
    await finished(call, call(api.deleteRange, { vpcId: range.VpcId }));
  });

  test('by force hides the range at once, and its host lets go of it later', async () => {
    const { VpcId: vpcId } = await blankRange(call);
    server.provider.setAvailable(false);
    const forced = await call(api.forceDeleteRange, { vpcId });
    expect(await listed()).not.toContain(vpcId);
    expect(server.provider.ranges.has(vpcId)).toBe(true);

    server.provider.setAvailable(true);
    await finished(call, forced);
    expect(server.provider.ranges.has(vpcId)).toBe(false);
  });
});

test("a range's keys are not in the database in the clear, nor in its details", async () => {
  const range = await blankRange(call);
  await range.add();
  const { Key } = await call(api.getSshKey, { VpcId: range.VpcId, Type: 'pem' });
  const { db } = server.services;
  const stored = [
    await db.selectFrom('ranges').selectAll().execute(),
    await db.selectFrom('systems').selectAll().execute(),
  ];
  expect(Key).toContain('PRIVATE KEY');
  expect(JSON.stringify([stored, await range.read()])).not.toContain('PRIVATE KEY');
});
