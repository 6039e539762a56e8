import { expect, test } from 'vitest';
import { planRange } from './plan.ts';

const settled = { revision: 1, settled: true, failed: false, operationId: 'op' };
const spec = { version: 'v1', bootVersion: 'b1' };
const UP = { ...spec, running: true, poweredOff: false };
const DOWN = { ...UP, running: false };

/** The steps for a range's one system, once its network is as it should be. */
function stepsFor(wanted: object, seen?: object) {
  const system = { ...settled, id: 'i', on: true, state: 'running', spec, playbookJobs: [], ...wanted };
  const range: any = {
    ...settled,
    network: { adminBox: { on: true } },
    systems: [system],
    captures: [],
    plantings: [],
    actions: [],
    openOperationIds: [],
  };
  const systems: any = seen ? { i: seen } : {};
  const [network] = planRange(range, { networkVersion: undefined, systems })[0]!.steps as any[];
  return (
    planRange(range, { networkVersion: network.network.version, systems }).find(({ key }) => key === 'i')
      ?.steps ?? []
  );
}

const configuring = (script: object) => ({
  settled: false,
  state: 'configuring',
  script: { afterSystemIds: [], ...script },
});

test('a system that is as wanted needs nothing', () => {
  expect(stepsFor({}, UP)).toEqual([]);
  expect(stepsFor({ on: false, state: 'stopped' }, DOWN)).toEqual([]);
});

test('one that ended by itself is started again, unless it was powered off from inside', () => {
  expect(stepsFor({}, DOWN)).toEqual([{ do: 'recover', fell: true }]);
  expect(stepsFor({}, { ...DOWN, bootVersion: undefined })).toEqual([{ do: 'recover', fell: false }]);
  expect(stepsFor({}, { ...DOWN, poweredOff: true })).toEqual([{ do: 'acceptPowerOff' }]);
});

test("a user's script that lost its runner is marked interrupted, and only a repeatable one runs again", () => {
  expect(stepsFor(configuring({ status: 'running' }), UP)).toEqual([
    { do: 'abandonScript', status: 'interrupted' },
  ]);
  expect(stepsFor(configuring({ status: 'running', repeatable: true }), UP)).toMatchObject([
    { do: 'runScript' },
  ]);
});

test('a script that failed because its system went down still fails the launch', () => {
  expect(stepsFor(configuring({ status: 'failed' }), DOWN).at(-1)).toEqual({
    do: 'settle',
    state: 'running',
    failure: 'Its launch script failed',
  });
});

test("an imported machine's host key is read when it is booted, and at no other time", () => {
  const reads = (imageId: string, seen: object) =>
    stepsFor({ settled: false, launched: true, spec: { ...spec, imageId } }, seen).some(
      (step) => step.do === 'learnHostKey',
    );
  expect([reads('vm', DOWN), reads('vm', UP), reads('debian-vm', DOWN)]).toEqual([true, false, false]);
});

test("a new system's disk is made beside its network, unless the host needs the network first", () => {
  const system = { ...settled, settled: false, id: 'i', on: true, state: 'pending', spec, playbookJobs: [] };
  const range: any = {
    ...settled,
    network: { adminBox: {} },
    systems: [system],
    captures: [],
    plantings: [],
    actions: [],
    openOperationIds: [],
  };
  const steps = (disksNeedNetwork: boolean) =>
    planRange(range, { networkVersion: undefined, systems: {}, disksNeedNetwork }).find(
      ({ key }) => key === 'i',
    )?.steps;
  expect([steps(false), steps(true)]).toEqual([[{ do: 'ensure' }], undefined]);
});
