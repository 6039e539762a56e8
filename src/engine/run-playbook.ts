import { messageOf } from '../os/errors.ts';
import type { DesiredPlaybookJob, DesiredRange, DesiredSystem } from './desired.ts';
import { INTERRUPTED } from './plan-playbooks.ts';
import { makePlaybookJob, type PlaybookOrder } from './playbook-job.ts';
import { followPlaybook } from './playbook-outcome.ts';
import type { Provider, Work } from './provider.ts';
import { runStage } from './stages.ts';
import type { Store } from './store.ts';

interface Site {
  store: Store;
  provider: Provider;
  range: DesiredRange;
  signal: AbortSignal;
}

const OUTPUT_LIMIT = 256 * 1024;

const hostsOf = (range: DesiredRange) =>
  range.systems.flatMap(({ adminBox, deleted, hostPublicKey, windows, spec: { hostname, interfaces } }) =>
    interfaces[0] && !adminBox && !deleted
      ? { hostname, address: interfaces[0].address, hostPublicKey, windows }
      : [],
  );

async function carryOut({ provider, range }: Site, system: DesiredSystem, order: PlaybookOrder, work: Work) {
  const run = {
    ...order,
    target: system.spec.hostname,
    hosts: hostsOf(range),
    privateKey: range.privateKey,
    parameters: range.variables,
  };
  const follower = followPlaybook(run);
  const { exitCode } = await provider.runPlaybook(range.id, await makePlaybookJob(run), {
    signal: work.signal,
    log(line) {
      follower.read(line);
      work.log(line);
    },
  });
  return follower.failureOf(exitCode);
}

/** Runs a job to its end, whichever that is, and records it. Gives the failure, if there was one. */
export async function runPlaybook(site: Site, system: DesiredSystem, job: DesiredPlaybookJob) {
  const { store, signal } = site;
  const begun = await store.beginPlaybook(system, job);
  if (!begun) return undefined;

  const action = (work: Work) => carryOut(site, system, begun.order, work);
  const failure = await runStage(begun.output, signal, action, OUTPUT_LIMIT).catch((error: unknown) =>
    signal.aborted ? INTERRUPTED : messageOf(error),
  );
  await store.endPlaybook(system, job, failure);
  return failure;
}
