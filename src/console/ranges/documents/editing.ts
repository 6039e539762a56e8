import { useCallback, useRef, useState } from 'react';

/** For an editor that takes the place of its own button. `opener` is that button's ref, which gets the keyboard back. */
export function useEditing<Subject>() {
  const [editing, edit] = useState<Subject>();
  const returning = useRef(false);
  const opener = useCallback((button: HTMLButtonElement | null) => {
    if (!button || !returning.current) return;
    returning.current = false;
    button.focus();
  }, []);

  function close() {
    returning.current = true;
    edit(undefined);
  }
  return { editing, edit, close, opener };
}
