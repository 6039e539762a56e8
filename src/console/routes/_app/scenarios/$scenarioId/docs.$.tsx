import { createFileRoute } from '@tanstack/react-router';
import { Documents } from '../../../../ranges/documents/Documents.tsx';
import { BRIEF_WORDING } from '../../../../ranges/documents/wording.ts';

export const Route = createFileRoute('/_app/scenarios/$scenarioId/docs/$')({
  component: function ScenarioDocuments() {
    return <Documents owner={{ scenarioId: Route.useParams().scenarioId }} wording={BRIEF_WORDING} />;
  },
});
