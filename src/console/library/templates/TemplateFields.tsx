import { Checkbox, Textarea, TextInput } from '@mantine/core';
import type { ApiForm } from '../../api/form.ts';

type Form = Pick<ApiForm<{ name: string; description: string; locked: boolean }>, 'getInputProps'>;

export const TemplateFields = ({ form }: { form: Form }) => (
  <>
    <TextInput label="Name" {...form.getInputProps('name')} />
    <Textarea label="Description" rows={3} {...form.getInputProps('description')} />
    <Checkbox
      label="Locked"
      description="Its ranges are Legacy ranges: nobody can add systems to them or change their network."
      {...form.getInputProps('locked', { type: 'checkbox' })}
    />
  </>
);
