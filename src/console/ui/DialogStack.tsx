import { Modal } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { DialogTitle, mayDismiss } from './unsaved-work.ts';

export interface Dialog {
  title: string;
  /** For a table. */
  wide?: boolean;
  /** For a secret that is never shown again: only a button of its own closes it. */
  shownOnce?: boolean;
  content: (close: () => void) => ReactNode;
}

interface Props {
  dialog: Dialog;
  isTop?: boolean;
  close: () => void;
}

/** A page renders this itself for a form that must see new props. With `openDialog` they stay as they were. */
export function DialogWindow({ dialog, isTop = true, close }: Props) {
  // Mantine gives the focus back when a modal closes, but not when it is unmounted.
  const [opener] = useState(() => document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
    [opener],
  );

  return (
    <Modal
      opened
      title={dialog.title}
      size={dialog.wide ? 'xl' : undefined}
      onClose={() => mayDismiss(dialog.title) && close()}
      withCloseButton={!dialog.shownOnce}
      closeOnClickOutside={false}
      trapFocus={isTop}
      closeOnEscape={isTop && !dialog.shownOnce}
      returnFocus={false}
    >
      <DialogTitle value={dialog.title}>{dialog.content(close)}</DialogTitle>
    </Modal>
  );
}

export const DialogStack = ({ dialogs, onClose }: { dialogs: Dialog[]; onClose: (dialog: Dialog) => void }) =>
  dialogs.map((dialog) => (
    <DialogWindow
      key={dialog.title}
      dialog={dialog}
      isTop={dialog === dialogs.at(-1)}
      close={() => onClose(dialog)}
    />
  ));
