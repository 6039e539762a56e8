// Launches that share a busy host only slow each other, so each waits its turn, and the first are ready early.
import { once, setMaxListeners } from 'node:events';
import type { DesiredRange } from './desired.ts';
import type { SharedMachine } from './provider.ts';

/** So many launches go ahead whatever the load, and a host is busy with more tasks than this that want to run. */
const PER_CORE = 2;

const LOOK_MS = 50;

/** The launches under way may all be waiting for something other than the host. */
const LONGEST_STANDSTILL_MS = 30_000;

const isLaunching = ({ deleting, failed, systems }: DesiredRange) =>
  !deleting &&
  !failed &&
  systems.some(
    ({ on, settled, launched, state }) => on && !settled && (!launched || state === 'configuring'),
  );

/** One host's queue of launches. A range holds its place from its first boot to the end of its last script. */
export function createAdmission(machine: Pick<SharedMachine, 'load'> | undefined) {
  const admitted = new Set<string>();
  /** Oldest first. */
  const waiting = new Set<string>();
  const turns = new EventTarget();
  setMaxListeners(0, turns);
  let lastAdmittedAt = 0;
  let serving = false;
  let firstLook = Promise.resolve();

  function admit(rangeId: string) {
    waiting.delete(rangeId);
    admitted.add(rangeId);
    lastAdmittedAt = Date.now();
    turns.dispatchEvent(new Event(rangeId));
  }

  /** How many more may begin now. A host that does not answer will tell the launch so itself. */
  async function room() {
    const load = admitted.size > 0 && (await machine?.load().catch(() => undefined));
    if (!load) return 1;
    const another =
      load.tasks <= PER_CORE * load.cores || Date.now() - lastAdmittedAt > LONGEST_STANDSTILL_MS;
    return Math.max(PER_CORE * load.cores - admitted.size, another ? 1 : 0);
  }

  async function admitWhatFits() {
    const count = await room();
    for (const rangeId of [...waiting].slice(0, count)) admit(rangeId);
  }

  async function serve() {
    while (waiting.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
      if (waiting.size > 0) await admitWhatFits();
    }
    serving = false;
  }

  return {
    /** Puts the range in the queue, and gives whether it may go ahead at once. */
    async enter(rangeId: string) {
      if (!machine || admitted.has(rangeId)) return true;
      waiting.add(rangeId);
      if (!serving) {
        serving = true;
        firstLook = admitWhatFits().then(() => void serve());
      }
      await firstLook;
      return admitted.has(rangeId);
    },

    async awaitTurn(rangeId: string, signal: AbortSignal) {
      if (waiting.has(rangeId)) await once(turns, rangeId, { signal });
    },

    /** Call with each reading of a range. One that no longer launches gives up its place. */
    update: (rangeId: string, range: DesiredRange | undefined) => {
      if (range && isLaunching(range)) return;
      admitted.delete(rangeId);
      if (waiting.delete(rangeId)) turns.dispatchEvent(new Event(rangeId));
    },

    hasQueue: () => waiting.size > 0,

    close: () => waiting.clear(),
  };
}

export type Admission = ReturnType<typeof createAdmission>;
