import { useCallback, useEffect, useState } from 'react';
import { ApiError } from '../../../contract/errors.ts';
import { hasCode } from '../../api/client.ts';
import { messageOf } from '../../api/failures.ts';
import { dependsOn, refreshWhere } from '../../api/refresh.ts';
import { type Connection, RETRY_DELAYS_MS, STEADY_MS } from '../terminals/connection.ts';
import type { ShowDesktop, Viewer } from './viewer.ts';

/** Trying a wrong password again would only lock the account. */
const mayPass = (error: unknown) =>
  !(error instanceof ApiError) ||
  hasCode(error, 'system_unreachable', 'wrong_state', 'conflict', 'hosting_unavailable', 'shutting_down');

type State = Connection & { viewer?: Viewer };

/** Keeps a desktop shown in an element, until its user signs out or the retries run out. */
export function useDesktop(
  element: HTMLElement | null,
  show: ShowDesktop,
  onClipboard: (text: string) => void,
) {
  const [connection, setConnection] = useState<State>({ kind: 'connecting' });
  const [attempt, setAttempt] = useState({ retries: 0 });

  const reconnect = useCallback(() => {
    setConnection({ kind: 'connecting' });
    setAttempt({ retries: 0 });
  }, []);

  useEffect(() => {
    if (!element) return undefined;
    const over = new AbortController();
    let connectedAt = Infinity;
    let timer: number | undefined;

    function onConnected(viewer: Viewer) {
      connectedAt = Date.now();
      if (!over.signal.aborted) setConnection({ kind: 'connected', viewer });
    }
    function end(state: State) {
      if (over.signal.aborted) return;
      setConnection(state);
      over.abort();
      // A console's window has no change stream, and new settings are one reason for an end.
      refreshWhere(dependsOn({ topic: 'range' }));
    }
    function fail(error: unknown) {
      const retries = Date.now() - connectedAt > STEADY_MS ? 0 : attempt.retries;
      const delay = mayPass(error) && !over.signal.aborted ? RETRY_DELAYS_MS[retries] : undefined;
      if (delay) timer = window.setTimeout(() => setAttempt({ retries: retries + 1 }), delay);
      const message = messageOf(error, 'The connection to the desktop was lost');
      end({ kind: 'failed', message, retrying: delay !== undefined });
    }
    show({ element, signal: over.signal, restart: reconnect, onConnected, onClipboard }).then(
      () => end({ kind: 'exited' }),
      fail,
    );

    return () => {
      over.abort();
      clearTimeout(timer);
    };
  }, [element, show, onClipboard, reconnect, attempt]);

  return { connection, viewer: connection.viewer, reconnect };
}
