import { Button, Group, Stack } from '@mantine/core';
import { type ReactNode, type SyntheticEvent, useRef } from 'react';
import { type Conflict, ConflictNotice } from './ConflictNotice.tsx';
import { useUnsavedWork } from './unsaved-work.ts';

// Mantine's password input has only the second.
const INVALID = '[aria-invalid=true], input[data-invalid=true]';

const UNFINISHED_TIME = 'Enter the whole date and time, with four digits for the year';

/** A browser gives a half-typed time as empty, and takes the year 27 at its word. */
const isUnfinished = ({ type, value, validity }: HTMLInputElement) =>
  validity.badInput || (type.startsWith('date') && value.startsWith('0'));

/** What `useApiForm` and `useEditForm` return, or `useFormState` with a `submit` of its own. */
export interface Submittable {
  submit: () => void;
  pending: boolean;
  isUnsaved: () => boolean;
  setErrors: (errors: Record<string, string>) => void;
  conflict?: Conflict;
}

interface Props {
  form: Submittable;
  submitLabel: string;
  submitDisabled?: boolean;
  /** The button spans the form, as on the sign-in page. */
  wide?: boolean;
  /** Adds a Cancel button, as a dialog's form has. */
  onCancel?: () => void;
  /** Other buttons beside the main one. */
  secondary?: ReactNode;
  children: ReactNode;
}

export function Form({ form, submitLabel, submitDisabled, wide, onCancel, secondary, children }: Props) {
  const element = useRef<HTMLFormElement>(null);
  useUnsavedWork(form.isUnsaved);

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    // React bubbles events out of portals, so a dialog's form would also submit the page's.
    event.stopPropagation();
    const unfinished = [...(element.current?.querySelectorAll('input') ?? [])].find(isUnfinished);
    if (unfinished) form.setErrors({ [unfinished.dataset.path ?? '']: UNFINISHED_TIME });
    else form.submit();
    requestAnimationFrame(() => element.current?.querySelector<HTMLElement>(INVALID)?.focus());
  }

  return (
    <form ref={element} noValidate onSubmit={submit}>
      <Stack gap="md">
        {children}
        {form.conflict && <ConflictNotice {...form.conflict} />}
        <Group gap="xs" mt={4} justify="flex-end">
          {secondary}
          {onCancel && (
            <Button variant="default" onClick={onCancel}>
              Cancel
            </Button>
          )}
          <Button type="submit" loading={form.pending} disabled={submitDisabled} fullWidth={wide}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
