import { getRange } from '../contract/ranges/lifecycle/endpoints.ts';
// Waits for a server's long work, and shows its stages on a terminal.
import { getOperation } from '../contract/ranges/operations/endpoints.ts';
import type { Stage } from '../contract/ranges/operations/entities.ts';
import { CommandError } from './exit-codes.ts';
import type { Remote } from './remote.ts';
import { printable, styled } from './terminal.ts';

const LOG_LINES_SHOWN = 15;
const CLEAR_LINE = '\r\x1b[K';

const MARKS = { succeeded: styled('green', '✓'), failed: styled('red', '✗'), cancelled: '-', running: '…' };

export const NO_WAIT = ['--no-wait', 'return as soon as the work has started'] as const;

const lastLines = ({ Log }: Stage, count: number) => Log.trimEnd().split('\n').slice(-count);

/** Gives the hostname of a stage's system. A range that is going, or that the caller may not read, has none. */
async function hostnamesIn({ call }: Remote, vpcId: string) {
  const range = await call(getRange, { vpcId }).catch(() => undefined);
  return new Map(range?.Systems.map(({ InstanceId, Hostname }) => [InstanceId, Hostname]));
}

/** Throws, with the end of the log, unless the work succeeds. Progress goes to standard error. */
export async function follow(
  remote: Remote,
  { OperationId: id }: { OperationId?: string },
  { wait = true } = {},
) {
  if (!id || !wait) return;
  const live = process.stderr.isTTY;
  let operation = await remote.call(getOperation, { id });
  const hostnames = await hostnamesIn(remote, operation.VpcId);
  const titleOf = ({ InstanceId = '', Name }: Stage) =>
    printable([hostnames.get(InstanceId), Name].filter(Boolean).join(': '));
  const shown = new Set<string>();

  function show(stages: Stage[]) {
    for (const stage of stages) {
      const key = `${stage.InstanceId} ${stage.Name} ${stage.StartTime}`;
      if (stage.EndTime === undefined || shown.has(key)) continue;
      shown.add(key);
      const seconds = styled('dim', `${((stage.EndTime - stage.StartTime) / 1000).toFixed(1)} s`);
      process.stderr.write(`${CLEAR_LINE}${MARKS[stage.Status]} ${titleOf(stage)} ${seconds}\n`);
    }
    const running = stages.findLast(({ Status }) => Status === 'running');
    const line = running ? `… ${titleOf(running)}  ${printable(lastLines(running, 1).join(''))}` : '';
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  let waiting: string | undefined;
  while (operation.Status === 'running') {
    if (operation.Waiting && operation.Waiting !== waiting)
      process.stderr.write(`${live ? CLEAR_LINE : ''}${printable(operation.Waiting)}\n`);
    waiting = operation.Waiting;
    if (live) show(operation.Stages);
    operation = await remote.call(getOperation, { id, wait: live ? 0.25 : 30 });
  }
  if (live) show(operation.Stages);
  if (operation.Status === 'succeeded') return;

  const logs = operation.Stages.filter(({ Status }) => Status === 'failed').flatMap((stage) => [
    `${titleOf(stage)}:`,
    ...lastLines(stage, LOG_LINES_SHOWN).map((line) => `  ${line}`),
  ]);
  const cause =
    operation.Status === 'cancelled' ? 'was overtaken by later work' : `failed. ${operation.Failure ?? ''}`;
  throw new CommandError('failed', [`${operation.Title} ${cause}`.trim(), ...logs].join('\n'));
}
