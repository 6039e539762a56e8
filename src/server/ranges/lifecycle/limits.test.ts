import { beforeAll, expect, test } from 'vitest';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { getUserInfo } from '../../../contract/people/auth/endpoints.ts';
import { launchRange, listRanges, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { setLimits } from '../../../contract/ranges/lifecycle/settings.ts';
import { saveSystemSpecs } from '../../../contract/ranges/systems/settings.ts';

const server = useTestServer();
let operator: TestUser;
beforeAll(async () => void (operator = await server.addUser({ isOperator: true })));

async function creator() {
  const { call, organisationId: OrganisationId } = await server.addUser({ isCreator: true });
  return {
    call,
    limit: (RAM: number | null, vCPU: number | null) =>
      operator.call(setLimits, { OrganisationId, RAM, vCPU }),
    resources: async () => (await call(listRanges, {})).customerResources,
  };
}

/** How many of the calls got through. The others must have met the limit. */
async function admitted(calls: Promise<unknown>[]) {
  const refused = (await Promise.allSettled(calls)).filter((each) => each.status === 'rejected');
  for (const { reason } of refused)
    expect(reason).toMatchObject({ code: 'resource_limits', message: 'Exceeds Resource limits' });
  return calls.length - refused.length;
}

test('the operator sets and lifts the limits of an organisation', async () => {
  const { call, limit, resources } = await creator();
  await limit(7.5, null);
  expect(await resources()).toEqual({ RAM: { usage: 0, limit: 7.5 }, vCPU: { usage: 0 } });
  expect((await call(getUserInfo, {})).Customer.hasResourceLimits).toBe(true);
  await limit(null, null);
  expect((await call(getUserInfo, {})).Customer.hasResourceLimits).toBe(false);

  await expect(limit(-1, 1)).rejects.toThrow('The RAM limit must be');
  await expect(limit(1, 1.5)).rejects.toThrow('The vCPU limit must be');
  await expect(operator.call(setLimits, { OrganisationId: 'org-0', RAM: 1, vCPU: 1 })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('parallel launches cannot overrun a limit together', async () => {
  const { call, limit, resources } = await creator();
  const launch = () => call(launchRange, { type: 'intro', Variables: { domain_name: 'corp.test' } });
  await launch();
  const one = (await resources()).RAM.usage;
  await limit(3 * one, null);
  expect(await admitted(Array.from({ length: 8 }, launch))).toBe(2);
  expect((await resources()).RAM.usage).toBe(3 * one);
});

test('nor can adding, growing and starting in different ranges', async () => {
  const { call, limit, resources } = await creator();
  const ranges = await Promise.all([1, 2, 3].map(() => blankRange(call)));
  const [growing, adding, starting] = ranges.map(({ VpcId }) => VpcId) as [string, string, string];
  const InstanceId = await ranges[0]!.add();
  await ranges[2]!.add();
  await finished(call, call(setPower, { VpcId: starting, Power: 'off' }));

  await limit(null, 2);
  const attempts = [
    call(saveSystemSpecs, { VpcId: growing, InstanceId, Type: 'medium' }),
    ranges[1]!.beginAdding({ VpcId: adding }),
    call(setPower, { VpcId: starting, Power: 'on' }),
  ];
  expect(await admitted(attempts)).toBe(1);
  expect((await resources()).vCPU).toEqual({ usage: 2, limit: 2 });
});

test('a lowered limit stops nothing, and a system can shrink towards it', async () => {
  const { call, limit } = await creator();
  const range = await blankRange(call);
  const InstanceId = await range.add({ Type: 'medium' });
  await limit(0, 0);
  await finished(call, call(saveSystemSpecs, { VpcId: range.VpcId, InstanceId, Type: 'small' }));
  expect(await range.system(InstanceId)).toMatchObject({ State: 'running', Type: 'small' });
});
