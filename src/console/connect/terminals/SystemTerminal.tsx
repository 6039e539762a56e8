import { Button } from '@mantine/core';
import type { Terminal } from '@xterm/xterm';
import { type ReactNode, use, useCallback, useEffect, useState } from 'react';
import { TERMINAL_CLOSED } from '../../../contract/connect/terminals/entities.ts';
import { type Connection, stayConnected } from './connection.ts';
import { ConnectionStatus } from './ConnectionStatus.tsx';
import { type ClipboardLimits, fontReady, openScreen } from './screen.ts';
import type { Target } from './session.ts';
import { WatcherStrip } from './WatcherStrip.tsx';
import classes from './SystemTerminal.module.css';

type Props = Target & { heading: ReactNode; tools?: ReactNode; limits?: ClipboardLimits };

/** A shell on a system. It fills its parent, and brings xterm with it, so import it with `lazy`. */
export function SystemTerminal({ VpcId, InstanceId, TerminalId, Mode, heading, tools, limits }: Props) {
  const { DisableCopy = false, DisablePaste = false } = limits ?? {};
  use(fontReady);
  const mirror = TerminalId !== undefined;
  const [terminal, setTerminal] = useState<Terminal>();
  const [connection, setConnection] = useState<Connection>({ kind: 'connecting' });
  const [attempt, setAttempt] = useState(0);

  const mount = useCallback(
    (element: HTMLDivElement) => {
      const screen = openScreen(element, { mirror, DisableCopy, DisablePaste });
      setTerminal(screen.terminal);
      return () => screen.close();
    },
    [mirror, DisableCopy, DisablePaste],
  );

  useEffect(() => {
    if (!terminal) return undefined;
    const leaving = new AbortController();
    terminal.focus();
    void stayConnected(terminal, { VpcId, InstanceId, TerminalId, Mode }, setConnection, leaving.signal);
    return () => leaving.abort();
  }, [terminal, VpcId, InstanceId, TerminalId, Mode, attempt]);

  return (
    <section aria-label="Terminal" className={classes.terminal}>
      <header className={classes.bar}>
        {heading}
        <span className={classes.keys}>
          {!DisableCopy && (
            <>
              <kbd>Ctrl C</kbd> copies a selection{' '}
            </>
          )}
          {!DisablePaste && (
            <>
              <kbd>Ctrl V</kbd> pastes{' '}
            </>
          )}
          <kbd>Shift Tab</kbd> leaves
        </span>
        {tools}
        <output>
          <ConnectionStatus connection={connection} />
        </output>
      </header>
      {!mirror && <WatcherStrip watchers={(connection.kind === 'connected' && connection.watchers) || []} />}
      <div className={classes.glass}>
        {mirror && connection.kind === 'exited' && (
          <div role="alert" className={classes.ending}>
            {TERMINAL_CLOSED}
          </div>
        )}
        {((connection.kind === 'exited' && !mirror) || connection.kind === 'failed') && (
          <div role="alert" className={classes.ending}>
            {connection.kind === 'failed' ? connection.message : 'The shell has exited'}
            <Button size="xs" flex="none" onClick={() => setAttempt(attempt + 1)}>
              Reconnect
            </Button>
          </div>
        )}
        <div ref={mount} className={classes.screen} data-mirror={mirror} />
      </div>
    </section>
  );
}
