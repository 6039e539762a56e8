import { useRef } from 'react';
import type { Endpoint, InputOf } from '../../contract/endpoint.ts';
import { ApiError } from '../../contract/errors.ts';
import type { Problem } from '../../contract/fields.ts';
import { useFormState } from '../ui/form-state.ts';
import { type ActionOptions, useAction } from './action.ts';

export interface FormOptions<E extends Endpoint, Values> extends ActionOptions<E> {
  /** Name the fields as the endpoint does, and its messages find them. Read once: a refresh changes no form. */
  initialValues: Values;
  toInput: (values: Values) => InputOf<E>;
  /** Checks beyond the endpoint's schema, by field path. They win over the schema's messages. */
  validate?: (values: Values) => Record<string, Problem>;
  onValuesChange?: (values: Values, previous: Values) => void;
}

type Problems = [path: string, message: Problem][];

const schemaProblems = (endpoint: Endpoint, input: unknown): Problems =>
  (endpoint.input.safeParse(input).error?.issues ?? [])
    .map(({ path, message }): Problems[number] => [path.join('.'), message])
    .toReversed();

/** Keeps the problems that the form has a field for. The last one for a field wins. */
const forFields = (values: object, problems: Problems) =>
  Object.fromEntries(problems.filter(([path, message]) => message && (path.split('.')[0] ?? '') in values));

/** A form that makes one call. It is checked by the endpoint's own schema before it is sent. */
export function useApiForm<E extends Endpoint, Values extends Record<string, unknown>>(
  endpoint: E,
  { initialValues, toInput, validate, onValuesChange, ...options }: FormOptions<E, Values>,
) {
  const form = useFormState<Values>({
    initialValues,
    onValuesChange,
    validate: (values) =>
      forFields(values, [
        ...schemaProblems(endpoint, toInput(values)),
        ...Object.entries(validate?.(values) ?? {}),
      ]),
  });

  const sent = useRef(initialValues);
  const action = useAction(endpoint, {
    ...options,
    onSuccess(reply, input) {
      // What was typed while the call was under way is still unsaved.
      form.resetDirty(sent.current);
      const typed = form.getValues();
      const outcome = options.onSuccess?.(reply, input);
      // A form that has just emptied itself holds no work.
      if (form.getValues() !== typed) form.resetDirty();
      return outcome;
    },
    onError(error) {
      const refused = error instanceof ApiError ? Object.entries(error.fields ?? {}) : [];
      const errors = forFields(form.getValues(), refused);
      form.setErrors(errors);
      return options.onError?.(error) || Object.keys(errors).length > 0;
    },
  });

  return {
    ...form,
    pending: action.isPending,
    /** The last call succeeded, and no field has changed since. */
    done: action.isSuccess && !form.isUnsaved(),
    submit() {
      if (action.isPending || form.validate().hasErrors) return;
      sent.current = form.getValues();
      action.mutate(toInput(sent.current));
    },
  };
}

export type ApiForm<Values extends Record<string, unknown>> = ReturnType<typeof useApiForm<Endpoint, Values>>;
