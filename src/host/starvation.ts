// Tells a system that the host keeps waiting from one that is stuck.
import { setTimeout as sleep } from 'node:timers/promises';
import { startDeadline } from '../os/deadline.ts';
import { waitUntil } from '../os/wait.ts';
import type { SystemPlace } from './layout.ts';
import { processorMsOf, threadsOf } from './linux/cgroups.ts';
import { wantsToRun } from './linux/processes.ts';

const SAMPLES = 5;
const SAMPLE_MS = 60;

/** Whether it mostly has work for a processor or the disk, and still gets less than half a processor. */
export async function isStarved({ group }: SystemPlace) {
  const [start, usedBefore] = [performance.now(), processorMsOf(group)];
  let wanting = 0;
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    if (threadsOf(group).some(wantsToRun)) wanting += 1;
    await sleep(SAMPLE_MS);
  }
  return wanting > SAMPLES / 2 && processorMsOf(group) - usedBefore < (performance.now() - start) / 2;
}

/** `waitUntil` for something that a system does. The time for which it is starved does not count. */
export async function waitForSystem(
  system: SystemPlace,
  probe: () => boolean | Promise<boolean>,
  limitMs: number,
  signal?: AbortSignal,
) {
  const deadline = startDeadline(limitMs, () => isStarved(system));
  let done = false;
  const isOver = async () => (done = await probe()) || deadline.signal.aborted;
  await waitUntil(isOver, Infinity, signal).finally(deadline.clear);
  return done;
}
