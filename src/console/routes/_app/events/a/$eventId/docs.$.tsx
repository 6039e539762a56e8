import { createFileRoute } from '@tanstack/react-router';
import { Documents } from '../../../../../ranges/documents/Documents.tsx';
import { BRIEF_WORDING } from '../../../../../ranges/documents/wording.ts';

export const Route = createFileRoute('/_app/events/a/$eventId/docs/$')({
  component: function EventDocuments() {
    return <Documents owner={{ eventId: Route.useParams().eventId }} wording={BRIEF_WORDING} />;
  },
});
