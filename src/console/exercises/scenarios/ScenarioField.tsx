import { Select, type SelectProps } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ScenarioSummary } from '../../../contract/exercises/scenarios/entities.ts';
import { whyNoChoices } from '../../api/choices.ts';
import { scenariosQuery } from './queries.ts';

interface Props extends Pick<SelectProps, 'label' | 'description' | 'error'> {
  value: string | null;
  onChoose: (scenario: ScenarioSummary | undefined) => void;
}

export function ScenarioField({ onChoose, ...props }: Props) {
  const query = useQuery(scenariosQuery);
  const scenarios = query.data?.Scenarios ?? [];
  const group = (label: string, isPublic: boolean) => ({
    group: label,
    items: scenarios
      .filter(({ IsPublicScenario }) => IsPublicScenario === isPublic)
      .map(({ ScenarioId, Name }) => ({ value: ScenarioId, label: Name })),
  });
  return (
    <Select
      placeholder="No scenario"
      searchable
      clearable
      clearButtonProps={{ 'aria-label': 'No scenario' }}
      nothingFoundMessage={whyNoChoices(query, {
        none: 'No such scenario',
        failure: 'Failed to load scenarios',
      })}
      data={[group("Your organisation's", false), group('Public', true)]}
      onChange={(id) => onChoose(scenarios.find(({ ScenarioId }) => ScenarioId === id))}
      {...props}
    />
  );
}
