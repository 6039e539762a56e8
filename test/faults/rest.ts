// Nothing stuck: after a fault everything comes to rest by itself, or fails with a cause and yields to Retry.
import { expect } from 'vitest';
import { getHosting } from '../../src/contract/hosts/hosting.ts';
import {
  deleteRange,
  getRange,
  listRanges,
  retryRange,
} from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { listOperations } from '../../src/contract/ranges/operations/endpoints.ts';
import { messageOf } from '../../src/os/errors.ts';
import { until } from '../support/waiting.ts';
import type { Rig } from './rig.ts';

const LIMIT_MS = 90_000;

/** Tries until `attempt` no longer throws, and else says what it threw last. */
export async function eventually<T>(what: string, attempt: () => Promise<T>) {
  let last: unknown;
  const tryOnce = () =>
    attempt().then(
      (result) => ({ result }),
      (error: unknown) => void (last = error),
    );
  const outcome = await until(what, tryOnce, LIMIT_MS).catch(() => undefined);
  if (!outcome) throw new Error(`Gave up waiting until ${what}: ${messageOf(last)}`, { cause: last });
  return outcome.result;
}

export async function recentOperations({ call }: Rig) {
  const { labs } = await call(listRanges, {});
  const lists = await Promise.all(labs.map(({ VpcId }) => call(listOperations, { vpcId: VpcId })));
  return lists.flatMap(({ Operations }) => Operations);
}

/** This also sees work that the API does not show. */
const UNFINISHED = `
  select 'operation' as kind, range_id, title from operations where status = 'running'
  union all select 'capture', range_id, purpose from captures where status = 'pending'
  union all select 'system', range_id, state from systems where not settled`;

/** Gives the ranges in which something has failed. */
function awaitRest(rig: Rig) {
  const { call, queryPostgres } = rig;
  return eventually('all work has ended', async () => {
    expect((await call(getHosting, {})).Hosts[0]?.Ready, 'the host is ready').toBe(true);
    const running = (await recentOperations(rig)).filter(({ Status }) => Status === 'running');
    const unfinished = [...running, ...(await queryPostgres(UNFINISHED))];
    if (unfinished.length > 0) throw new Error(JSON.stringify(unfinished));
    const { labs } = await call(listRanges, {});
    const ranges = await Promise.all(labs.map(({ VpcId }) => call(getRange, { vpcId: VpcId })));
    expect(ranges.filter(({ Pending }) => Pending)).toEqual([]);
    return ranges.filter(
      ({ Failure, Systems }) => Failure ?? Systems.some(({ State }) => State !== 'running'),
    );
  });
}

/** Does what a person would about each failure, once. */
export async function comeToRest(rig: Rig) {
  for (const { VpcId, Systems } of await awaitRest(rig)) {
    const deleting = Systems.every(({ State }) => State === 'deleting');
    await (deleting ? rig.call(deleteRange, { vpcId: VpcId }) : rig.call(retryRange, { VpcId }));
  }
  expect(await awaitRest(rig), 'the ranges that Retry did not mend').toEqual([]);
}
