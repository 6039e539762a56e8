// For what an event does by the second. The job queue knows only minutes, and polls.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, ignoring } from '../../../os/errors.ts';
import type { ExerciseServices } from '../services.ts';

/** Also how soon a change of the machine's clock is noticed. */
const LONGEST_SLEEP_MS = 60_000;
const AFTER_FAILURE_MS = 2000;

export const pause = (ms: number, signal: AbortSignal) =>
  sleep(Math.max(0, ms), undefined, { signal }).catch(ignoring('ABORT_ERR'));

interface Step {
  /** Starts work that goes on after the step. The server waits for it when it stops. */
  detach: (work: Promise<unknown>) => void;
}

/** Runs `step` at the time that it last returned, and whenever an event changes, until the server stops. */
export async function keepTime(
  { changes, log, now }: ExerciseServices,
  stopping: AbortSignal,
  step: (tools: Step) => Promise<number>,
) {
  const detached = new Set<Promise<unknown>>();
  let alarm = new AbortController();
  const wake = () => alarm.abort();
  const failed = (error: unknown) => {
    const foreseen = stopping.aborted || hasCode(error, 'event_not_found');
    if (!foreseen) log.error({ err: error }, "An event's timed work failed");
    return now().getTime() + AFTER_FAILURE_MS;
  };
  function detach(work: Promise<unknown>) {
    const settled = work.catch(failed).finally(() => detached.delete(settled));
    detached.add(settled);
  }

  const unsubscribe = changes.subscribe(({ topic }) => topic === 'event' && wake());
  stopping.addEventListener('abort', wake);
  while (!stopping.aborted) {
    alarm = new AbortController();
    const next = await step({ detach }).catch(failed);
    await pause(Math.min(LONGEST_SLEEP_MS, next - now().getTime()), alarm.signal);
  }
  unsubscribe();
  await Promise.all(detached);
}
