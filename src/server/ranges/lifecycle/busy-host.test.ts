import { expect, test } from 'vitest';
import { blankRange, ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { deleteRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../../contract/ranges/operations/endpoints.ts';

const server = useTestServer();

test('on a busy host a launch shows that it waits, can be deleted meanwhile, and holds up no reboot', async () => {
  const { call } = await server.addUser({ isOperator: true });
  const [old, ...ranges] = await Promise.all([0, 1, 2, 3, 4].map(() => blankRange(call)));
  const rebooted = await old!.add();
  Object.assign(server.provider, { load: async () => ({ cores: 1, tasks: 50 }) });
  const booting = server.provider.hold(
    ({ verb, systemId }) => verb === 'awaitSystem' && systemId !== rebooted,
  );

  const launches = [];
  for (const [place, range] of ranges.entries()) {
    const launch = await range.beginAdding();
    launches.push(launch);
    const stage = async () => (await call(getOperation, { id: launch.OperationId })).Stages.at(-1)?.Name;
    await expect.poll(stage).toBe(place < 2 ? 'Boot' : 'Wait for the host');
  }
  await finished(call, call(setPower, { VpcId: old!.VpcId, Power: 'reboot' }));
  await finished(call, call(deleteRange, { vpcId: ranges[2]!.VpcId }));

  booting.release();
  const outcomes = await Promise.all(launches.map(async (launch) => (await ended(call, launch)).Status));
  expect(outcomes).toEqual(['succeeded', 'succeeded', 'cancelled', 'succeeded']);
});
