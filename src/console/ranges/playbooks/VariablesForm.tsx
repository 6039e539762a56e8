import { type ReactNode, useState } from 'react';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';

interface Props {
  playbook: Playbook;
  submitLabel: string;
  /** Gets the variables that differ from the playbook's own, and reports its own failure. */
  onSubmit: (variables: Record<string, string>) => Promise<unknown>;
  close: () => void;
  children: ReactNode;
}

export function VariablesForm({ playbook: { Variables }, submitLabel, onSubmit, close, children }: Props) {
  const form = useFormState({
    initialValues: Object.fromEntries(Variables.map(({ Name, Default }) => [Name, Default])),
  });
  const [pending, setPending] = useState(false);

  function submit() {
    const changed = Object.entries(form.getValues()).filter(([name]) => form.isDirty(name));
    setPending(true);
    onSubmit(Object.fromEntries(changed)).then(close, () => setPending(false));
  }

  // `onSubmit` may lead to another page before it resolves.
  const isUnsaved = () => !pending && form.isUnsaved();

  return (
    <Form form={{ ...form, submit, pending, isUnsaved }} submitLabel={submitLabel} onCancel={close}>
      {children}
      {Variables.map(({ Name }, index) => (
        <MonoInput
          key={Name}
          label={Name}
          data-autofocus={index === 0 || undefined}
          {...form.getInputProps(Name)}
        />
      ))}
    </Form>
  );
}
