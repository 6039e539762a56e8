import { Button, Group, TextInput } from '@mantine/core';
import type { ApiForm } from '../../api/form.ts';

interface Props {
  form: Pick<ApiForm<{ email: string }>, 'submit' | 'pending' | 'getInputProps'>;
  label: string;
  submitLabel: string;
}

/** A form of one line, for above a table of people. */
export const AddByEmail = ({ form, label, submitLabel }: Props) => (
  <form
    noValidate
    onSubmit={(event) => {
      event.preventDefault();
      form.submit();
    }}
  >
    <Group gap="xs" align="flex-start">
      <TextInput
        type="email"
        w={260}
        aria-label={label}
        placeholder={label}
        {...form.getInputProps('email')}
      />
      <Button type="submit" variant="default" loading={form.pending}>
        {submitLabel}
      </Button>
    </Group>
  </form>
);
