import { useQuery } from '@tanstack/react-query';
import { useSearch } from '@tanstack/react-router';
import { scenariosQuery } from './queries.ts';

/** The scenario that the address names with `?scenario=`. The route has loaded the list. */
export function useLinkedScenario() {
  const { scenario } = useSearch({ strict: false });
  return useQuery(scenariosQuery).data?.Scenarios.find(({ ScenarioId }) => ScenarioId === scenario);
}
