import { Box, Checkbox, Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { createEvent } from '../../../contract/exercises/events/endpoints.ts';
import { DEFAULT_CLEANUP_DELAY } from '../../../contract/exercises/events/entities.ts';
import type { ScenarioSummary } from '../../../contract/exercises/scenarios/entities.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { whyNoChoices } from '../../api/choices.ts';
import { useApiForm } from '../../api/form.ts';
import { cleanupDaysOf, COURSE_FIELD, EventFields } from '../../exercises/events/EventFields.tsx';
import { EventsCrumb } from '../../exercises/events/EventsCrumb.tsx';
import { toInstant, toLocalInput } from '../../exercises/events/local-time.ts';
import { eventsQuery } from '../../exercises/events/queries.ts';
import { useLinkedScenario } from '../../exercises/scenarios/linked-scenario.ts';
import { ScenarioField } from '../../exercises/scenarios/ScenarioField.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function CreateEventPage() {
  const navigate = useNavigate();
  const [openedAt] = useState(Date.now);
  const earliestStart = toLocalInput(openedAt);
  const events = useQuery(eventsQuery({ old: true, pageSize: 200 }));
  const others = events.data?.Events ?? [];
  const linked = useLinkedScenario();

  const form = useApiForm(createEvent, {
    initialValues: {
      name: linked?.Name ?? '',
      description: linked?.Description ?? '',
      start: toLocalInput(openedAt + DAY_MS),
      end: toLocalInput(openedAt + 8 * DAY_MS),
      cleanupDelay: String(DEFAULT_CLEANUP_DELAY),
      course: false,
      cloneEventId: null as string | null,
      scenarioId: linked?.ScenarioId ?? null,
    },
    toInput: (values) => ({
      ...values,
      start: toInstant(values.start),
      end: toInstant(values.end),
      cleanupDelay: cleanupDaysOf(values.cleanupDelay),
      cloneEventId: values.cloneEventId ?? undefined,
      scenarioId: values.scenarioId ?? undefined,
    }),
    validate: ({ start }) => ({
      start: start && start < earliestStart ? 'The start cannot be in the past' : undefined,
    }),
    failure: 'Failed to create event',
    success: (_reply, { name }) => `Created ${name}`,
    onSuccess: ({ EventId }) => navigate({ to: '/events/a/$eventId', params: { eventId: EventId } }),
  });

  function chooseOriginal(cloneEventId: string | null) {
    const original = others.find(({ EventId }) => EventId === cloneEventId);
    const description = form.values.description || original?.Description;
    form.setValues({
      cloneEventId,
      ...(original && { description, course: original.Course, scenarioId: null }),
    });
  }

  function chooseScenario(scenario: ScenarioSummary | undefined) {
    if (!scenario) return form.setValues({ scenarioId: null });
    const { name, description } = form.values;
    return form.setValues({
      scenarioId: scenario.ScenarioId,
      cloneEventId: null,
      name: name || scenario.Name,
      description: description || scenario.Description,
    });
  }

  const cancel = (
    <ButtonLink to="/events/a" variant="default">
      Cancel
    </ButtonLink>
  );
  return (
    <>
      <PageHeader parents={<EventsCrumb to="/events/a" />} title="Create an event" />
      <Box maw="var(--form-width)">
        <Panel>
          <Form form={form} submitLabel="Create event" secondary={cancel}>
            <ScenarioField
              label="Scenario"
              description="Copies its template, brief, debrief, files and tasks."
              value={form.values.scenarioId}
              error={form.errors.scenarioId}
              onChoose={chooseScenario}
            />
            <EventFields form={form} earliestStart={earliestStart} />
            {(others.length > 0 || events.isError) && (
              <Select
                label="Clone from"
                description="Copies its template, documents, flags and image, but not its teams or scores."
                placeholder="Start empty"
                searchable
                clearable
                clearButtonProps={{ 'aria-label': 'Start empty' }}
                nothingFoundMessage={whyNoChoices(events, {
                  none: 'No such event',
                  failure: 'Failed to load events',
                })}
                data={others.map(({ EventId, Name }) => ({ value: EventId, label: Name }))}
                value={form.values.cloneEventId}
                onChange={chooseOriginal}
              />
            )}
            <Checkbox {...COURSE_FIELD} {...form.getInputProps('course', { type: 'checkbox' })} />
          </Form>
        </Panel>
      </Box>
    </>
  );
}
