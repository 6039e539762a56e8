// The cases that every provider must pass, with a virtual machine as the system under test.
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { deleteRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { getImages } from '../../src/contract/ranges/systems/endpoints.ts';
import { hostingMissing, type Installation, startInstallation } from '../support/installation.ts';
import { type Machines, provideMachines } from '../support/machines.ts';
import { blankRange, finished } from '../support/ranges.ts';
import { LOCAL_TRAITS } from '../support/traits.ts';
import { noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';
import { until } from '../support/waiting.ts';

vi.setConfig({ testTimeout: SLOW_MS });

const machines: Machines = {
  url: '',
  token: '',
  data: '',
  missing: hostingMissing() ?? noVirtualMachines,
  traits: LOCAL_TRAITS.filter((trait) => trait !== 'a shared kernel'),
  virtual: true,
};
provideMachines(machines);

let installation: Installation | undefined;

beforeAll(async () => {
  if (machines.missing) return;
  installation = await startInstallation();
  const { url, token, data, call } = installation;
  Object.assign(machines, { url, token, data });
  await installation.hostReady();

  // Asking for one builds the image, which takes longer than the cases wait.
  const range = await blankRange(call);
  await range.beginAdding({ ImageId: 'debian-vm' });
  const image = async () => (await call(getImages, {})).Images.find(({ Id }) => Id === 'debian-vm')!;
  await until('debian-vm is built', async () => !(await image()).BuiltOnFirstUse, SLOW_MS);
  await finished(call, call(deleteRange, { vpcId: range.VpcId }));
});
afterAll(() => installation?.remove());

describe.each([
  ['lifecycle', () => import('../conformance/lifecycle.test.ts')],
  ['open calls', () => import('../conformance/open-calls.test.ts')],
  ['shaping', () => import('../conformance/shaping.test.ts')],
  ['templates', () => import('../conformance/templates.test.ts')],
])('%s', async (_name, declareCases) => {
  await declareCases();
});
