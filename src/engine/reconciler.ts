import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { endsAction } from './actions.ts';
import { type Admission, createAdmission } from './admission.ts';
import type { DesiredRange } from './desired.ts';
import { executeLane } from './execute.ts';
import { systemsIn } from './plan-captures.ts';
import { isCancelled } from './plan-playbooks.ts';
import { type Lane, planRange } from './plan.ts';
import { HostUnavailableError, type Provider } from './provider.ts';
import type { Store } from './store.ts';

interface Runner {
  controller: AbortController;
  /** Whether a later request has made this work pointless. */
  outdatedBy: (range: DesiredRange) => boolean;
  done: Promise<void>;
}

/** All that is kept in memory about a range, and only while there is something to do in it. */
interface Activity {
  nudged: boolean;
  loop: Promise<void> | undefined;
  runners: Map<string, Runner>;
}

const RETRY_MS = 2000;
const CATCH_UP_MS = 10_000;
const LOST_WORK_MS = 10_000;

function outdatedBy(planned: DesiredRange, lane: Lane) {
  const systems = lane.system
    ? [lane.system]
    : lane.steps.flatMap((step) => (step.do === 'capture' ? systemsIn(planned, step.capture) : []));
  return (range: DesiredRange) => {
    if (range.deleting) return !planned.deleting;
    if (lane.steps.some((step) => step.do === 'runPlaybook' && isCancelled(step, range))) return true;
    if (lane.system && lane.steps.some((step) => step.do === 'runAction'))
      return endsAction(
        lane.system,
        range.systems.find(({ id }) => id === lane.system?.id),
      );
    return systems.some(
      (system) => range.systems.find(({ id }) => id === system?.id)?.revision !== system?.revision,
    );
  };
}

/**
 * Brings hosts in line with the database. It is never told what changed: a nudge makes it read
 * everything about one range again. That makes recovery after a crash the same code as a launch.
 */
export function createReconciler(store: Store, providers: ReadonlyMap<string, Provider>, log: Logger) {
  const activities = new Map<string, Activity>();
  const retries = new Map<string, NodeJS.Timeout>();
  const admissions = new Map<string, Admission>();
  let stopped = false;
  let sweepDue = false;

  function retryLater(rangeId: string, error: unknown) {
    if (stopped || retries.has(rangeId)) return;
    if (!(error instanceof HostUnavailableError))
      log.error({ err: error, rangeId }, 'Could not reconcile a range');
    const retry = () => {
      retries.delete(rangeId);
      nudge(rangeId);
    };
    retries.set(rangeId, setTimeout(retry, RETRY_MS).unref());
  }

  function run(activity: Activity, provider: Provider, range: DesiredRange, lane: Lane) {
    const controller = new AbortController();
    const admission = admissions.get(range.host) ?? createAdmission(provider.machine);
    admissions.set(range.host, admission);
    const done = executeLane({ store, provider, admission, range, signal: controller.signal }, lane)
      .finally(() => activity.runners.delete(lane.key))
      .then(
        () => nudge(range.id),
        (error: unknown) => retryLater(range.id, error),
      );
    activity.runners.set(lane.key, { controller, outdatedBy: outdatedBy(range, lane), done });
  }

  async function pass(rangeId: string, activity: Activity) {
    // A lane that is busy now may finish while we read, and what we read about it would then be stale.
    const busy = new Set(activity.runners.keys());
    const range = await store.load(rangeId);
    for (const runner of activity.runners.values())
      if (!range || runner.outdatedBy(range)) runner.controller.abort();
    for (const admission of admissions.values()) admission.update(rangeId, range);
    if (!range) return;
    // Delete wins: it waits only for the other lanes to let go.
    if (range.deleting && busy.size > 0) return;

    const provider = providers.get(range.host);
    if (!provider) throw new HostUnavailableError(`No provider for ${range.host}`);
    const observed = range.deleting
      ? { networkVersion: undefined, systems: {} }
      : await provider.observe(rangeId);
    // While the network is being changed, what it says of itself is about to be untrue.
    if (busy.has('range')) observed.networkVersion = undefined;
    for (const lane of planRange(range, observed)) {
      if (!stopped && !busy.has(lane.key)) run(activity, provider, range, lane);
    }
  }

  async function loop(rangeId: string, activity: Activity) {
    while (activity.nudged) {
      activity.nudged = false;
      await pass(rangeId, activity).catch((error: unknown) => retryLater(rangeId, error));
    }
    activity.loop = undefined;
    if (activity.runners.size === 0) activities.delete(rangeId);
  }

  function nudge(rangeId: string) {
    if (stopped) return;
    const activity = activities.get(rangeId) ?? { nudged: false, loop: undefined, runners: new Map() };
    activities.set(rangeId, activity);
    activity.nudged = true;
    activity.loop ??= loop(rangeId, activity);
  }

  /** Looks at every range, one at a time, so that requests are not kept waiting. */
  async function sweep() {
    sweepDue = false;
    const rangeIds = await store.rangeIds().catch((error: unknown) => {
      sweepDue = true;
      throw error;
    });
    for (const rangeId of rangeIds) {
      nudge(rangeId);
      await activities.get(rangeId)?.loop;
    }
  }

  /** A commit can succeed while its answer is lost with the database's connection, and then nobody nudges. */
  async function findLostWork() {
    if (sweepDue) await sweep();
    for (const rangeId of await store.busyRangeIds())
      if (!activities.has(rangeId) && !retries.has(rangeId)) nudge(rangeId);
  }

  const watch = setInterval(() => {
    findLostWork().catch((error: unknown) => log.warn({ err: error }, 'Could not look for unfinished work'));
  }, LOST_WORK_MS).unref();

  async function runLane(rangeId: string, key: string) {
    // The first runner that is met may have been planned before the change.
    for (let round = 0; round < 2; round += 1) {
      nudge(rangeId);
      await activities.get(rangeId)?.loop;
      await activities.get(rangeId)?.runners.get(key)?.done;
    }
  }

  return {
    nudge,
    sweep,

    /** Whether a launch is waiting for a busy host. */
    hasLaunchQueue: () => [...admissions.values()].some((admission) => admission.hasQueue()),

    /** Nudges, and waits a while for one lane to have acted on what is stored now. */
    catchUp: (rangeId: string, key: string) =>
      Promise.race([runLane(rangeId, key), sleep(CATCH_UP_MS, undefined, { ref: false })]),

    /** Lets go of all work. Machines run on, and the next start picks up what was unfinished. */
    async stop() {
      stopped = true;
      clearInterval(watch);
      for (const admission of admissions.values()) admission.close();
      for (const timer of retries.values()) clearTimeout(timer);
      for (const activity of activities.values()) {
        await activity.loop;
        for (const runner of activity.runners.values()) runner.controller.abort();
        await Promise.all([...activity.runners.values()].map((runner) => runner.done));
      }
    },
  };
}

export type Reconciler = ReturnType<typeof createReconciler>;
