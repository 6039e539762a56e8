import type { Terminal } from '@xterm/xterm';
import type { Watcher } from '../../../contract/connect/terminals/entities.ts';
import { dependsOn, refreshWhere } from '../../api/refresh.ts';
import { type Ending, runSession, type Target } from './session.ts';

export type Connection =
  | { kind: 'connecting' }
  | { kind: 'connected'; watchers?: Watcher[] }
  | (Ending & { retrying?: boolean });

/** Long enough in all for a reboot, or a restart of the server. */
export const RETRY_DELAYS_MS = [1000, 2000, 3000, 5000, 8000, 13_000];

/** A shell that dies sooner than this does not earn a new round of retries. */
export const STEADY_MS = 10_000;

/** Leaves the full-screen buffer and resets the modes that a cut-off program may have left on. */
const RESET_MODES = '\u001B[?1047l\u001B[?1000l\u001B[!p';

/** Keeps a shell open in a terminal, until the user leaves it, the retries run out, or `signal` aborts. */
export async function stayConnected(
  terminal: Terminal,
  target: Target,
  report: (connection: Connection) => void,
  signal: AbortSignal,
) {
  // A terminal's own window has no stream of changes. The server ends a shell when its limits change.
  const readLimitsAgain = () => refreshWhere(dependsOn({ topic: 'range', id: target.VpcId }));
  let retries = 0;
  report({ kind: 'connecting' });
  while (!signal.aborted) {
    let readyAt: number | undefined;
    const onWatchers = (watchers: Watcher[]) => report({ kind: 'connected', watchers });
    const onReady = () => {
      readyAt = Date.now();
      onWatchers([]);
      readLimitsAgain();
    };
    const ending = await runSession(terminal, target, { onReady, onWatchers }, signal);
    if (signal.aborted) return;
    if (readyAt !== undefined) {
      readLimitsAgain();
      terminal.write(`${RESET_MODES}\r\n`);
      if (Date.now() - readyAt > STEADY_MS) retries = 0;
    }

    const delay = ending.kind === 'failed' ? RETRY_DELAYS_MS[retries] : undefined;
    report({ ...ending, retrying: delay !== undefined });
    if (delay === undefined) return;
    retries += 1;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}
