import { Checkbox } from '@mantine/core';
import { updateEvent } from '../../../contract/events/endpoints.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { NumberField, numberIn } from '../../ui/NumberField.tsx';
import { cleanupDaysOf, COURSE_FIELD, EventFields } from './EventFields.tsx';
import { toInstant, toLocalInput } from './local-time.ts';
import type { EventDetails } from './queries.ts';
import { TemplateField } from './TemplateField.tsx';

export function EventSettingsForm({ event }: { event: EventDetails }) {
  const form = useEditForm(updateEvent, {
    always: ['eventId'],
    stored: {
      name: event.Name,
      description: event.Description,
      start: toLocalInput(event.StartTime),
      end: toLocalInput(event.EndTime),
      cleanupDelay: String(event.LabCleanupDelay),
      templateId: event.TemplateId ?? null,
      course: event.Course,
      privateScoring: event.PrivateScoring,
      guessLimit: event.GuessLimit,
    },
    toInput: ({ cleanupDelay, ...values }) => ({
      ...values,
      eventId: event.EventId,
      start: toInstant(values.start),
      end: toInstant(values.end),
      labCleanupDelay: cleanupDaysOf(cleanupDelay),
      guessLimit: numberIn(values.guessLimit),
    }),
    failure: 'Failed to update event settings',
    success: 'Event settings saved',
  });
  const { course, privateScoring } = form.values;

  return (
    <Form form={form} submitLabel="Save">
      <EventFields form={form} />
      <TemplateField current={event} {...form.getInputProps('templateId')} />
      <NumberField
        label="Wrong guesses a minute"
        description="For each team. One that makes more has to wait for the minute to pass."
        {...form.getInputProps('guessLimit')}
      />
      <Checkbox
        label="Private scoring"
        description="Participants see only their own scores, and the scoreboard is for managers only."
        {...form.getInputProps('privateScoring', { type: 'checkbox' })}
        checked={course || privateScoring}
        disabled={course}
      />
      <Checkbox {...COURSE_FIELD} {...form.getInputProps('course', { type: 'checkbox' })} />
    </Form>
  );
}
