import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { CreateScenarioPage } from '../../../exercises/scenarios/CreateScenarioPage.tsx';
import { scenariosQuery } from '../../../exercises/scenarios/queries.ts';
import { scenarioSearch } from '../../../exercises/scenarios/scenario-search.ts';

export const Route = createFileRoute('/_app/scenarios/create')({
  validateSearch: scenarioSearch,
  loader: () => load(scenariosQuery),
  component: CreateScenarioPage,
});
