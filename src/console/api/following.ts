import { notifyManager } from '@tanstack/react-query';
import { deepEqual } from '@tanstack/react-router';
import { useEffect, useEffectEvent, useState } from 'react';
import type { useFormState } from '../ui/form-state.ts';
import { queryClient } from './client.ts';
import { merge } from './merge.ts';

const CHANGED_BY_BOTH = 'Someone else has changed this too';

/** Resolves once the screen's queries have been read again and their components have been told. */
async function readAgain() {
  await queryClient.refetchQueries({ type: 'active' });
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
}

/**
 * Makes a form's untouched fields follow `stored`, which comes from a query on screen.
 * A field that someone else has changed too holds `submit` back until the user has chosen a side.
 */
export function useFollowing<Values extends Record<string, unknown>>(
  form: ReturnType<typeof useFormState<Values>> & { submit: () => void; pending: boolean },
  stored: Values,
) {
  const [reading, setReading] = useState(false);
  const [reads, setReads] = useState(0);
  const merged = () => merge(form.getInitialValues(), form.getValues(), stored);

  function adopt(values: Values, base: Values) {
    if (!deepEqual(values, form.getValues())) form.setValues(values);
    if (!deepEqual(base, form.getInitialValues())) form.resetDirty(base);
  }

  function follow() {
    const { values, base, conflicts } = merged();
    adopt(values, base);
    return conflicts.length === 0;
  }

  // During a save, what is stored may already be this form's own change, as the server has tidied it.
  useEffect(() => {
    if (!form.pending) follow();
  });

  const save = useEffectEvent(() => follow() && form.submit());
  useEffect(() => {
    if (reads > 0) save();
  }, [reads]);

  async function readAndSave() {
    setReading(true);
    // A hidden tab, or one whose change stream is down, has not heard of the latest changes.
    await readAgain();
    setReading(false);
    setReads((count) => count + 1);
  }

  const { conflicts, yielding, values } = merged();
  const open = form.pending ? [] : conflicts;
  const getInputProps: typeof form.getInputProps = (path, inputOptions) => ({
    ...form.getInputProps(path, inputOptions),
    ...(open.includes(String(path)) && { error: CHANGED_BY_BOTH }),
  });

  return {
    getInputProps,
    pending: reading || form.pending,
    conflict:
      open.length > 0
        ? { loadTheirs: () => adopt(yielding, stored), keepMine: () => adopt(values, stored) }
        : undefined,
    submit() {
      if (reading || form.pending) return;
      // The form's own `submit` shows what is wrong, and sends nothing.
      if (form.isValid()) void readAndSave();
      else form.submit();
    },
  };
}
