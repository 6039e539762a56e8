import { useWindowEvent } from '@mantine/hooks';
import { useRouter } from '@tanstack/react-router';
import { lazy, Suspense, useEffect, useSyncExternalStore } from 'react';
import type { Dialog } from './DialogStack.tsx';

const DialogStack = lazy(async () => ({ default: (await import('./DialogStack.tsx')).DialogStack }));

const changes = new EventTarget();
let dialogs: Dialog[] = [];

function show(next: Dialog[]) {
  dialogs = next;
  changes.dispatchEvent(new Event('change'));
}

function subscribe(listener: () => void) {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

/** Opens a dialog from anywhere, above any that is open. One with the same title is replaced. */
export const openDialog = (dialog: Dialog) =>
  show([...dialogs.filter(({ title }) => title !== dialog.title), dialog]);

const closeDialog = (dialog: Dialog) => show(dialogs.filter((other) => other !== dialog));

/** Where dialogs appear. Their script is loaded with the first one. */
export function Dialogs() {
  const open = useSyncExternalStore(subscribe, () => dialogs);
  const { history } = useRouter();
  // Back and Forward leave the page that they belong to.
  useEffect(() => {
    let place = history.location.state.key;
    return history.subscribe(({ action: { type }, location: { state } }) => {
      // A move that the user called off is announced too.
      if (type !== 'PUSH' && type !== 'REPLACE' && state.key !== place)
        show(dialogs.filter(({ shownOnce }) => shownOnce));
      place = state.key;
    });
  }, [history]);
  useWindowEvent(
    'beforeunload',
    (event) => dialogs.some(({ shownOnce }) => shownOnce) && event.preventDefault(),
  );
  return <Suspense>{open.length > 0 && <DialogStack dialogs={open} onClose={closeDialog} />}</Suspense>;
}
