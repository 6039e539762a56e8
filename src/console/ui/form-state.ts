// oxlint-disable-next-line no-restricted-imports -- the one place that wraps it
import { useForm } from '@mantine/form';
import { deepEqual } from '@tanstack/react-router';
import type { Problem } from '../../contract/fields.ts';

export interface FormStateOptions<Values> {
  /** Read once. */
  initialValues: Values;
  initialErrors?: Record<string, Problem>;
  /** Messages by field path. */
  validate?: (values: Values) => Record<string, Problem>;
  onValuesChange?: (values: Values, previous: Values) => void;
}

/** The values and errors of any form. One that makes a single call takes `useApiForm` or `useEditForm`. */
export function useFormState<Values extends Record<string, unknown>>({
  validate,
  ...options
}: FormStateOptions<Values>) {
  const form = useForm<Values>({
    ...options,
    // Mantine counts an empty message as an error, which would stop the form and show nothing.
    validate: (values) =>
      Object.fromEntries(Object.entries(validate?.(values) ?? {}).filter(([, message]) => message)),
  });
  return {
    ...form,
    /** Whether a field has changed since the form opened or since `resetDirty`. */
    isUnsaved: () => !deepEqual(form.getValues(), form.getInitialValues()),
  };
}
