import { NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ChangeEvent } from 'react';
import { CLEANUP_DELAYS } from '../../../contract/exercises/events/entities.ts';
import { endFor } from './local-time.ts';

interface Values {
  start: string;
  end: string;
}

interface Props {
  /** It has the fields `name`, `description`, `start`, `end` and `cleanupDelay`. */
  form: Pick<UseFormReturnType<Record<string, unknown>>, 'getInputProps'> & {
    values: Values;
    setValues: (values: Partial<Values>) => void;
  };
  earliestStart?: string;
}

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** What creating an event and changing one have in common. */
export function EventFields({ form, earliestStart }: Props) {
  const { start, end } = form.values;
  const changeStart = ({ currentTarget: { value } }: ChangeEvent<HTMLInputElement>) =>
    form.setValues({ start: value, end: endFor(value, end) });
  return (
    <>
      <TextInput label="Name" {...form.getInputProps('name')} />
      <Textarea label="Description" autosize minRows={2} maxRows={8} {...form.getInputProps('description')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          type="datetime-local"
          label="Start"
          description={`In your time zone, ${ZONE}`}
          min={earliestStart}
          {...form.getInputProps('start')}
          onChange={changeStart}
        />
        <TextInput type="datetime-local" label="End" min={start} {...form.getInputProps('end')} />
      </SimpleGrid>
      <NativeSelect
        label="Cleanup delay"
        description="When the teams' ranges are deleted. Scores are kept."
        data={CLEANUP_DELAYS.map(({ days, label }) => ({ value: String(days), label }))}
        {...form.getInputProps('cleanupDelay')}
      />
    </>
  );
}

/** The option of the field `cleanupDelay`, as the API takes it. */
export const cleanupDaysOf = (option: string) =>
  CLEANUP_DELAYS.find(({ days }) => String(days) === option)?.days ?? -1;

export const COURSE_FIELD = {
  label: 'Course',
  description: 'For a class rather than a contest: scoring is always private.',
};
