import { setTimeout as sleep } from 'node:timers/promises';
import type { ProviderEvent } from '../../engine/provider.ts';
import { messageOf } from '../../os/errors.ts';
import type { Ec2 } from './api.ts';
import { stateOf } from './instances.ts';
import { instances, vpcs } from './resources.ts';
import { ownedBy, tagOf } from './tags.ts';

/** For each range, a text that changes when one of its instances does. */
async function statesOf(ec2: Ec2, installation: string) {
  // No range can be observed without this listing either, so a refusal of it is the host's problem.
  await vpcs.list(ec2, ownedBy({ installation }));
  const states = new Map<string, string>();
  for (const instance of await instances.list(ec2, ownedBy({ installation }))) {
    const rangeId = tagOf(instance, 'range');
    if (rangeId) states.set(rangeId, `${states.get(rangeId) ?? ''} ${instance.id} ${stateOf(instance)}`);
  }
  return states;
}

/** EC2 tells nobody when an instance stops. While anyone listens, this asks, with one listing for all ranges. */
export function createWatch(during: (signal: AbortSignal) => Ec2, installation: string) {
  const listeners = new Set<(event: ProviderEvent) => void>();
  const emit = (event: ProviderEvent) => listeners.forEach((listener) => listener(event));
  let watching: AbortController | undefined;
  let problem: string | undefined;
  let resting = new AbortController();

  function report(latest: string | undefined) {
    const changed = (problem === undefined) !== (latest === undefined);
    problem = latest;
    if (changed) emit({ type: 'hosting' });
    if (changed && latest === undefined) emit({ type: 'reconnected' });
  }

  async function watch(signal: AbortSignal) {
    const ec2 = during(signal);
    let before = new Map<string, string>();
    while (!signal.aborted) {
      try {
        const now = await statesOf(ec2, installation);
        report(undefined);
        for (const rangeId of new Set([...before.keys(), ...now.keys()]))
          if (before.get(rangeId) !== now.get(rangeId)) emit({ type: 'range', rangeId });
        before = now;
      } catch (error) {
        if (!signal.aborted) report(messageOf(error));
      }
      resting = new AbortController();
      await sleep(ec2.pace.watchMs, undefined, { ref: false, signal: resting.signal }).catch(() => {});
    }
  }

  return {
    emit,
    /** Why the last look failed, if it did. */
    problem: () => problem,

    /** Looks again at once if other work has found AWS otherwise than the last look did. */
    compare(found: { answers: boolean }) {
      if (found.answers !== (problem === undefined)) resting.abort();
    },

    subscribe(listener: (event: ProviderEvent) => void) {
      if (listeners.size === 0) void watch((watching = new AbortController()).signal);
      listeners.add(listener);
      return () => {
        listeners.delete(listener);
        if (listeners.size === 0) watching?.abort();
      };
    },

    close: () => watching?.abort(),
  };
}
