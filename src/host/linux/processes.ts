import { readFileSync } from 'node:fs';
import { ignoring } from '../../os/errors.ts';

/** Process ids are reused. With the start time, one names a single process. */
export interface ProcessRef {
  pid: number;
  startTime: string;
}

/** The state comes first, and the start time 19 fields on. */
function statusFieldsOf(pid: number) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The name, in brackets, may hold anything.
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch (error) {
    return ignoring('ENOENT', 'ESRCH')(error) ?? [];
  }
}

function startTimeOf(pid: number) {
  const fields = statusFieldsOf(pid);
  return fields[0] === 'Z' || fields[0] === 'X' ? undefined : fields[19];
}

/** Whether a thread runs, or waits for a processor or a disk. */
export const wantsToRun = (threadId: number) => ['R', 'D'].includes(statusFieldsOf(threadId)[0] ?? '');

export const processRef = (pid: number): ProcessRef => ({ pid, startTime: startTimeOf(pid) ?? 'ended' });

export const isAlive = (ref: ProcessRef | undefined): ref is ProcessRef =>
  ref !== undefined && startTimeOf(ref.pid) === ref.startTime;

export function signalPid(pid: number, signal: NodeJS.Signals | number) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    ignoring('ESRCH')(error);
  }
}

export function signalProcess(ref: ProcessRef | undefined, signal: NodeJS.Signals | number) {
  if (isAlive(ref)) signalPid(ref.pid, signal);
}
