import { createFileRoute } from '@tanstack/react-router';
import { ScenarioSettingsPage } from '../../../../exercises/scenarios/ScenarioSettingsPage.tsx';

export const Route = createFileRoute('/_app/scenarios/$scenarioId/settings')({
  component: ScenarioSettingsPage,
});
