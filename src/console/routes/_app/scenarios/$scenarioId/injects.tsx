import { createFileRoute } from '@tanstack/react-router';
import { ScenarioInjectsPage } from '../../../../exercises/injects/ScenarioInjectsPage.tsx';

export const Route = createFileRoute('/_app/scenarios/$scenarioId/injects')({
  component: ScenarioInjectsPage,
});
