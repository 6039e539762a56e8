import { Checkbox } from '@mantine/core';
import { useRef } from 'react';
import { updateEvent } from '../../../contract/exercises/events/endpoints.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { reportFailure } from '../../api/failures.ts';
import { Form } from '../../ui/Form.tsx';
import { NumberField, numberIn } from '../../ui/NumberField.tsx';
import { saveAskingIfEnding } from './ending.tsx';
import { useClockSkew } from './event-clock.ts';
import { cleanupDaysOf, COURSE_FIELD, EventFields } from './EventFields.tsx';
import { toInstant, toLocalInput } from './local-time.ts';
import type { EventDetails } from './queries.ts';
import { TemplateField } from './TemplateField.tsx';

const FAILURE = 'Failed to update event settings';

export function EventSettingsForm({ event }: { event: EventDetails }) {
  const skew = useClockSkew();
  const agreedToDelete = useRef(false);
  const form = useEditForm(updateEvent, {
    always: ['eventId', 'deleteRanges'],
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
      deleteRanges: agreedToDelete.current || undefined,
      guessLimit: numberIn(values.guessLimit),
    }),
    failure: FAILURE,
    success: 'Event settings saved',
  });
  const { course, privateScoring } = form.values;

  function submit() {
    if (form.validate().hasErrors) return;
    const { start, end, cleanupDelay } = form.getValues();
    // The input drops seconds, so a time that was not touched is taken as it is stored.
    const EndTime = end === toLocalInput(event.EndTime) ? event.EndTime : Date.parse(toInstant(end));
    saveAskingIfEnding({
      event,
      next: {
        ...event,
        StartTime: Date.parse(toInstant(start)),
        EndTime,
        LabCleanupDelay: cleanupDaysOf(cleanupDelay),
      },
      now: Date.now() + skew,
      save(deleteRanges) {
        agreedToDelete.current = deleteRanges;
        form.submit();
      },
    }).catch((error: Error) => reportFailure(error, FAILURE));
  }

  return (
    <Form form={{ ...form, submit }} submitLabel="Save">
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
