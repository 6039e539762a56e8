import { createFileRoute } from '@tanstack/react-router';
import { loadScenario } from '../../../../exercises/scenarios/queries.ts';
import { ScenarioLayout } from '../../../../pages/scenarios/ScenarioLayout.tsx';

export const Route = createFileRoute('/_app/scenarios/$scenarioId')({
  loader: ({ params }) => loadScenario(params.scenarioId),
  component: ScenarioLayout,
});
