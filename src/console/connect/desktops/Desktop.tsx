import { Button, Group, Loader } from '@mantine/core';
import { IconArrowAutofitContent, IconAspectRatio, IconKeyboard, IconRefresh } from '@tabler/icons-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { ConnectionStatus } from '../terminals/ConnectionStatus.tsx';
import type { ClipboardLimits } from '../terminals/screen.ts';
import { ClipboardButton } from './ClipboardButton.tsx';
import { useDesktop } from './connection.ts';
import type { ShowDesktop } from './viewer.ts';
import frame from '../terminals/SystemTerminal.module.css';
import classes from './Desktop.module.css';

interface Props {
  /** A new function makes a new connection. */
  show: ShowDesktop;
  /** Absent for a screen that has no clipboard. */
  limits?: ClipboardLimits;
  heading: ReactNode;
  tools?: ReactNode;
}

/** A screen with its toolbar, whatever draws it. It fills its parent. */
export function Desktop({ show, limits, heading, tools }: Props) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [clipboard, setClipboard] = useState('');
  const [fit, setFit] = useState(true);
  const { connection, viewer, reconnect } = useDesktop(element, show, setClipboard);
  const toolbar = useRef<HTMLDivElement>(null);

  useEffect(() => {
    viewer?.setFit(fit);
    viewer?.focus();
  }, [viewer, fit]);

  function sendCtrlAltDel() {
    viewer?.sendCtrlAltDel();
    viewer?.focus();
  }

  /** The keyboard's way out, since the desktop takes every key. */
  function leaveByChord(event: KeyboardEvent) {
    if (!event.ctrlKey || !event.altKey || !event.shiftKey) return;
    event.stopPropagation();
    toolbar.current?.querySelector('button')?.focus();
  }

  return (
    <section aria-label="Desktop" className={frame.terminal}>
      <header className={frame.bar}>
        {heading}
        <span className={frame.keys}>
          <kbd>Ctrl Alt Shift</kbd> leaves
        </span>
        <Group ref={toolbar} component="fieldset" aria-label="Tools" gap={6} m={0} p={0} bd={0} wrap="nowrap">
          <ActionButton
            size="xs"
            icon={IconKeyboard}
            disabledReason={viewer ? undefined : 'The desktop is not connected'}
            onClick={sendCtrlAltDel}
          >
            Ctrl-Alt-Del
          </ActionButton>
          {limits && (
            <ClipboardButton viewer={viewer} limits={limits} text={clipboard} onChange={setClipboard} />
          )}
          {tools}
          <IconButton
            label={fit ? 'Keep this size' : 'Fit to window'}
            icon={fit ? IconAspectRatio : IconArrowAutofitContent}
            onClick={() => setFit(!fit)}
          />
          <IconButton label="Connect again" icon={IconRefresh} onClick={reconnect} />
        </Group>
        <output>
          <ConnectionStatus connection={connection} />
        </output>
      </header>
      <div className={classes.glass}>
        {/* oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/no-noninteractive-element-interactions -- it takes every key */}
        <div
          ref={setElement}
          role="application"
          aria-label="Screen"
          tabIndex={0}
          className={classes.stage}
          onFocus={() => viewer?.focus()}
          onKeyDownCapture={leaveByChord}
        />
        {connection.kind === 'connecting' && <Loader size="sm" className={classes.waiting} />}
        {(connection.kind === 'exited' || connection.kind === 'failed') && (
          <div role="alert" className={frame.ending}>
            {connection.kind === 'failed' ? connection.message : 'The session has ended'}
            <Button size="xs" flex="none" onClick={reconnect}>
              Reconnect
            </Button>
          </div>
        )}
      </div>
    </section>
  );
}
