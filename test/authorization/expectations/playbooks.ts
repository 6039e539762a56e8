import * as api from '../../../src/contract/ranges/playbooks/endpoints.ts';
import { expectation, inRange, onRange, type Role, type World } from '../world.ts';

const id = 'system-report';
const readers: Role[] = ['outsider', 'editor', 'creator', 'manager', 'operator'];
const managers: Role[] = ['outsider', 'manager', 'operator'];
const editors = { ...onRange('editor'), readOnly: true };

async function onSystem(world: World) {
  const { VpcId, InstanceId } = await world.range();
  return { id, vpcId: VpcId, instanceId: InstanceId };
}

async function onEndedJob(world: World) {
  const { call } = world.people.editor;
  const run = await onSystem(world);
  const job = { vpcId: run.vpcId, jobId: (await call(api.runPlaybook, run)).JobId };
  await call(api.getPlaybookJob, { ...job, wait: 30 });
  return job;
}

export default [
  // It is the range that makes the editor one.
  expectation(api.listPlaybooks, { allowed: readers, input: (world) => world.range().then(() => ({})) }),
  expectation(api.getPlaybook, { allowed: readers, input: (world) => world.range().then(() => ({ id })) }),
  expectation(api.uploadPlaybook, {
    allowed: managers,
    input: () => ({}),
    passesWith: 'unsupported_media_type',
  }),
  expectation(api.deletePlaybook, {
    allowed: managers,
    input: () => ({ id: 'gone' }),
    passesWith: 'not_found',
  }),

  expectation(api.saveLaunchPlaybooks, { ...editors, input: inRange({ Playbooks: [] as [] }) }),
  expectation(api.runPlaybook, { ...editors, input: onSystem }),
  expectation(api.listPlaybookJobs, { ...editors, input: onSystem }),
  expectation(api.getPlaybookJob, { ...editors, input: onEndedJob }),
  expectation(api.repeatPlaybookJob, { ...editors, input: onEndedJob }),
  expectation(api.cancelPlaybookJob, { ...editors, input: onEndedJob, passesWith: 'wrong_state' }),
];
