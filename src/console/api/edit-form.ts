import type { Endpoint, InputOf } from '../../contract/endpoint.ts';
import { useFollowing } from './following.ts';
import { type FormOptions, useApiForm } from './form.ts';
import { changedFields } from './merge.ts';

interface Options<E extends Endpoint, Values> extends Omit<
  FormOptions<E, Values>,
  'initialValues' | 'narrow'
> {
  /** What the server holds, from a query on screen. */
  stored: Values;
  /** The inputs that are sent whole even if unchanged: ids, and whatever the endpoint does not keep when absent. */
  always: (keyof InputOf<E>)[];
}

/** A form over something stored. It follows what others save, and sends only what was changed. */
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
  return { ...form, ...useFollowing(form, stored) };
}
