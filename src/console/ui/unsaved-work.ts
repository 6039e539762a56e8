import { useBlocker } from '@tanstack/react-router';
import { createContext, use, useLayoutEffect } from 'react';

interface Work {
  isUnsaved: () => boolean;
  /** The title of the dialog that holds it. Absent on the page itself. */
  dialog: string | undefined;
}

const onScreen = new Set<Work>();
let abandoned = false;

export const DialogTitle = createContext<string | undefined>(undefined);

/** While `isUnsaved` says so, leaving the page or dismissing the dialog takes a question. */
export function useUnsavedWork(isUnsaved: () => boolean) {
  const dialog = use(DialogTitle);
  useLayoutEffect(() => {
    const work = { isUnsaved, dialog };
    onScreen.add(work);
    return () => void onScreen.delete(work);
  }, [isUnsaved, dialog]);
}

const anyUnsaved = (where: (work: Work) => boolean) =>
  !abandoned && [...onScreen].some((work) => where(work) && work.isUnsaved());

export const askToDiscard = () => window.confirm('Discard your unsaved changes?');

export const mayDismiss = (title: string) => !anyUnsaved(({ dialog }) => dialog === title) || askToDiscard();

/** For a page that must go without a question, because its sign-in has. */
export function abandonUnsavedWork() {
  abandoned = true;
}

/** Asks once for all the forms on screen. Back and Forward close dialogs even where the page stays. */
export function useLeavingQuestion() {
  useBlocker({
    enableBeforeUnload: () => anyUnsaved(() => true),
    shouldBlockFn({ action, current, next }) {
      const leavesPage = current.pathname !== next.pathname;
      const closesDialogs = action !== 'PUSH' && action !== 'REPLACE';
      return (
        anyUnsaved(({ dialog }) => leavesPage || (dialog !== undefined && closesDialogs)) && !askToDiscard()
      );
    },
  });
}
