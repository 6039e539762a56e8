import { createFileRoute } from '@tanstack/react-router';
import { ScenarioTasksPage } from '../../../../exercises/scenarios/ScenarioTasksPage.tsx';

export const Route = createFileRoute('/_app/scenarios/$scenarioId/tasks')({ component: ScenarioTasksPage });
