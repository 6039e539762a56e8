import { useSuspenseQuery } from '@tanstack/react-query';
import { redirect, useParams } from '@tanstack/react-router';
import { getScenario, listScenarios } from '../../../contract/exercises/scenarios/endpoints.ts';
import { hasCode } from '../../api/client.ts';
import { apiQuery, load } from '../../api/query.ts';

export const scenariosQuery = apiQuery(listScenarios, {}, { topics: [{ topic: 'scenario' }], poll: 'slow' });

const scenarioQuery = (id: string) =>
  apiQuery(getScenario, { id }, { topics: [{ topic: 'scenario', id }, { topic: 'library' }], poll: 'slow' });

export const isScenarioGone = (error: unknown) => hasCode(error, 'scenario_not_found', 'invalid_input');

/** For loaders. A scenario that is gone leads back to the list. */
export async function loadScenario(id: string) {
  try {
    await load(scenarioQuery(id));
  } catch (error) {
    if (isScenarioGone(error)) throw redirect({ to: '/scenarios', replace: true });
    throw error;
  }
}

export function useScenarioQuery() {
  const { scenarioId } = useParams({ from: '/_app/scenarios/$scenarioId' });
  return useSuspenseQuery(scenarioQuery(scenarioId));
}

/** The scenario of the page, anywhere below `/scenarios/$scenarioId`. */
export const useScenario = () => useScenarioQuery().data;
