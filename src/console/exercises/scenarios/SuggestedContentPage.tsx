import { Box, List, MultiSelect, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { updateSuggestedLabs } from '../../../contract/exercises/scenarios/endpoints.ts';
import type { Scenario, SuggestedLab } from '../../../contract/exercises/scenarios/entities.ts';
import { searchParentLabs } from '../../../contract/people/auth/sso.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { messageOf } from '../../api/failures.ts';
import { apiQuery } from '../../api/query.ts';
import { useUser } from '../../api/user.ts';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useScenario } from './queries.ts';

const SEARCH_FAILED = 'An unexpected error occurred when retrieving labs, please try again.';

function LabsForm({ scenario }: { scenario: Scenario }) {
  const [typed, setTyped] = useState('');
  const [query] = useDebouncedValue(typed.trim(), 300);
  const search = useQuery({
    ...apiQuery(searchParentLabs, { query }, { topics: [], poll: 'slow' }),
    enabled: query !== '',
    placeholderData: keepPreviousData,
  });
  const form = useEditForm(updateSuggestedLabs, {
    always: ['id', 'labIds', 'titles'],
    stored: { labIds: scenario.SuggestedLabs },
    toInput: ({ labIds: labs }) => ({
      id: scenario.ScenarioId,
      labIds: labs.map(({ id }) => id),
      titles: Object.fromEntries(labs.map(({ id, title }) => [id, title])),
    }),
    failure: 'An unexpected error occurred when saving suggested labs, please try again',
    success: 'Suggested labs saved',
  });
  const chosen = form.values.labIds;
  const known = new Map([...chosen, ...(search.data?.labs ?? [])].map((lab) => [lab.id, lab]));
  const settled = query !== '' && query === typed.trim() && !search.isFetching && !search.error;

  return (
    <Form form={form} submitLabel="Save">
      <MultiSelect
        label="Labs"
        placeholder="Search by title"
        searchable
        hidePickedOptions
        maxLength={200}
        // The platform has done the matching.
        filter={({ options }) => options}
        nothingFoundMessage={settled ? 'No such lab' : undefined}
        data={[...known.values()].map(({ id, title }) => ({ value: id, label: title }))}
        searchValue={typed}
        onSearchChange={setTyped}
        value={chosen.map(({ id }) => id)}
        onChange={(ids) => form.setValues({ labIds: ids.flatMap((id) => known.get(id) ?? []) })}
        error={search.error ? messageOf(search.error, SEARCH_FAILED) : form.errors.labIds}
      />
    </Form>
  );
}

function Labs({ labs }: { labs: SuggestedLab[] }) {
  if (labs.length === 0) return <Text c="dimmed">This scenario suggests no labs.</Text>;
  return (
    <List size="sm">
      {labs.map(({ id, title }) => (
        <List.Item key={id}>{title}</List.Item>
      ))}
    </List>
  );
}

export function SuggestedContentPage() {
  const scenario = useScenario();
  const { PlatformName } = useUser();
  return (
    <Box maw="var(--form-width)">
      <Panel title="Suggested labs" description={`Labs on ${PlatformName} that go with this scenario.`}>
        {scenario.abilities.canEdit ? (
          <LabsForm scenario={scenario} />
        ) : (
          <Labs labs={scenario.SuggestedLabs} />
        )}
      </Panel>
    </Box>
  );
}
