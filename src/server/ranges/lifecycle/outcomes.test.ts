// An operation that reports success has done what was asked.
import { beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { blankRange, ended, finished, openRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { templateOf } from '../../../../test/support/templates.ts';
import type { Client } from '../../../contract/client.ts';
import { launchRange, retryRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { deleteScript, saveScript } from '../../../contract/ranges/scripts/endpoints.ts';
import { revertToSnapshot, takeSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { deleteSystem } from '../../../contract/ranges/systems/endpoints.ts';
import { IMPORTED_VM_IMAGE } from '../../../contract/ranges/systems/virtual-machines.ts';

const server = useTestServer();

let call: Client;
beforeAll(async () => void ({ call } = await server.addUser({ isOperator: true })));
beforeEach(() => void (server.provider.before = undefined));

/** The fake provider has no SSH, so every script fails. */
async function aLaunchWhoseScriptFailed() {
  const source = await blankRange(call);
  await source.add({ Name: 'sound' });
  await call(saveScript, {
    VpcId: source.VpcId,
    InstanceId: await source.add({ Name: 'web' }),
    Source: 'true',
  });
  const launch = await call(launchRange, { LabId: await templateOf(call, source.VpcId) });
  expect((await ended(call, launch)).Status).toBe('failed');
  const range = await openRange(call, launch.VpcId);
  const original = async () => (await range.read()).Snapshots[0]!;
  expect((await original()).Failure).toBe('web did not finish launching');
  const { InstanceId } = (await range.read()).Systems.find(({ Name }) => Name === 'web')!;
  return { ...range, InstanceId, original };
}

test('Retry starts a stopped system and the Admin Box, and runs the script that failed', async () => {
  const { VpcId, InstanceId, read } = await aLaunchWhoseScriptFailed();
  await finished(call, call(setPower, { VpcId, Power: 'off' }));
  const { Status, Stages } = await ended(call, call(retryRange, { VpcId, InstanceId }));
  expect([Status, Stages.at(-1)!.Name]).toEqual(['failed', 'Run the launch script']);
  expect((await read()).Systems.map(({ State }) => State)).toEqual(['running', 'stopped', 'running']);
});

test.each([
  ['script', deleteScript, 3],
  ['system', deleteSystem, 2],
])('deleting the %s that failed gives the range its original', async (_what, endpoint, systems) => {
  const { VpcId, InstanceId, original, read } = await aLaunchWhoseScriptFailed();
  await call(endpoint, { VpcId, InstanceId });
  await expect.poll(async () => Object.keys(await original())).not.toContain('Failure');
  await expect.poll(async () => [(await original()).Pending, (await read()).Pending]).toEqual([false, false]);
  await finished(call, call(revertToSnapshot, { VpcId, SnapId: 'original' }));
  expect((await read()).Systems.map(({ Failure }) => Failure)).toEqual(Array.from({ length: systems }));
});

test('Retry takes an original that failed by itself, and fails if that fails again', async () => {
  const { VpcId, InstanceId, original } = await aLaunchWhoseScriptFailed();
  server.provider.before = ({ verb }) =>
    verb === 'saveDisks' && Promise.reject(new Error('The disk is full'));
  await call(deleteScript, { VpcId, InstanceId });
  await expect.poll(original).toMatchObject({ Failure: 'The disk is full' });
  expect((await ended(call, call(retryRange, { VpcId }))).Failure).toContain('The disk is full');

  server.provider.before = undefined;
  await finished(call, call(retryRange, { VpcId }));
  expect((await original()).Failure).toBeUndefined();
});

test.each([
  ['on', 'reboot'],
  ['off', 'on'],
] as const)('a range that is %s and being saved refuses the power %s', async (before, Power) => {
  const { VpcId, add } = await blankRange(call);
  await add({ Name: 'web' });
  await finished(call, call(setPower, { VpcId, Power: before }));
  const saving = server.provider.hold(({ verb }) => verb === 'saveDisks');
  const snapshot = await call(takeSnapshot, { VpcId, CustomerName: 'Now' });
  await saving.reached;
  await expect(call(setPower, { VpcId, Power })).rejects.toThrow('web: The system is snapshotting');
  saving.release();
  await finished(call, snapshot);
});

test('a range with a stopped system says so, and Start starts that one alone', async () => {
  const { VpcId, add, read } = await blankRange(call);
  const [first] = [await add(), await add()];
  await finished(call, call(setPower, { VpcId, Power: 'off', InstanceIds: [first] }));
  expect(await read()).toMatchObject({ State: 'Running', PartlyStopped: true });
  const { Stages } = await ended(call, call(setPower, { VpcId, Power: 'on' }));
  expect(new Set(Stages.map(({ InstanceId }) => InstanceId))).toEqual(new Set([first]));
  expect((await read()).PartlyStopped).toBe(false);
});

function silenceSystems() {
  const silence = vi.spyOn(server.provider, 'awaitSystem').mockResolvedValue(false);
  onTestFinished(() => silence.mockRestore());
  return silence;
}

test('a reboot that leaves a system unreachable fails, and the system runs again once it answers', async () => {
  const { VpcId, add, system } = await blankRange(call);
  const id = await add({ Name: 'web' });
  const silence = silenceSystems();
  const { Status, Failure } = await ended(call, call(setPower, { VpcId, Power: 'reboot' }));
  expect([Status, Failure]).toEqual([
    'failed',
    'web: The system started, but does not answer on the network',
  ]);
  await finished(call, call(takeSnapshot, { VpcId, CustomerName: 'As it is' }));
  expect(await system(id)).toMatchObject({ State: 'unreachable', EC2State: 'running' });

  silence.mockRestore();
  await expect.poll(() => system(id)).toMatchObject({ State: 'running' });
});

test('an imported machine that never boots stays on for its screen, and does not read as running', async () => {
  const { VpcId, beginAdding, system } = await blankRange(call);
  const vm = { ...server.provider.images()[0]!, Id: IMPORTED_VM_IMAGE, Kind: 'vm' as const };
  const images = vi.spyOn(server.provider, 'images').mockReturnValue([vm]);
  onTestFinished(() => images.mockRestore());
  silenceSystems();
  const adding = await beginAdding({ ImageId: vm.Id });
  expect((await ended(call, adding)).Status).toBe('failed');
  expect((await system(adding.InstanceId)).State).toBe('unreachable');
  expect(server.provider.system(VpcId, adding.InstanceId)!.running).toBe(true);
});
