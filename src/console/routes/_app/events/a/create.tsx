import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../api/query.ts';
import { scenariosQuery } from '../../../../exercises/scenarios/queries.ts';
import { scenarioSearch } from '../../../../exercises/scenarios/scenario-search.ts';
import { CreateEventPage } from '../../../../pages/events/CreateEventPage.tsx';

export const Route = createFileRoute('/_app/events/a/create')({
  validateSearch: scenarioSearch,
  loader: () => load(scenariosQuery),
  component: CreateEventPage,
});
