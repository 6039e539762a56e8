import { notifyManager } from '@tanstack/react-query';
import { deepEqual } from '@tanstack/react-router';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Endpoint, InputOf } from '../../contract/endpoint.ts';
import { queryClient } from './client.ts';
import { type FormOptions, useApiForm } from './form.ts';
import { changedFields, merge } from './merge.ts';

interface Options<E extends Endpoint, Values> extends Omit<
  FormOptions<E, Values>,
  'initialValues' | 'narrow'
> {
  /** What the server holds, from a query on screen. */
  stored: Values;
  /** The inputs that are sent whole even if unchanged: ids, and whatever the endpoint does not keep when absent. */
  always: (keyof InputOf<E>)[];
}

const CHANGED_BY_BOTH = 'Someone else has changed this too';

/** Resolves once the screen's queries have been read again and their components have been told. */
async function readAgain() {
  await queryClient.refetchQueries({ type: 'active' });
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
}

/**
 * A form over something stored. Untouched fields follow the server, and only what changed is sent.
 * A field that someone else has changed too holds the save back until the user has chosen a side.
 */
export function useEditForm<E extends Endpoint, Values extends Record<string, unknown>>(
  endpoint: E,
  { stored, always, ...options }: Options<E, Values>,
) {
  const { toInput } = options;
  const form = useApiForm(endpoint, {
    ...options,
    initialValues: stored,
    narrow: (input) =>
      ({
        ...changedFields(toInput(stored), input),
        ...Object.fromEntries(always.map((name) => [name, input[name]])),
      }) as InputOf<E>,
  });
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
    ...form,
    getInputProps,
    pending: reading || form.pending,
    conflict:
      open.length > 0
        ? { loadTheirs: () => adopt(yielding, stored), keepMine: () => adopt(values, stored) }
        : undefined,
    submit() {
      if (!reading && !form.pending && !form.validate().hasErrors) void readAndSave();
    },
  };
}
