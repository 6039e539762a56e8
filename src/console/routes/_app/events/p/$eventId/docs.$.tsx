import { createFileRoute } from '@tanstack/react-router';
import { OnceStarted } from '../../../../../exercises/events/OnceStarted.tsx';
import { EventTakeaways } from '../../../../../exercises/scenarios/EventTakeaways.tsx';
import { Documents } from '../../../../../ranges/documents/Documents.tsx';
import { BRIEF_WORDING } from '../../../../../ranges/documents/wording.ts';

export const Route = createFileRoute('/_app/events/p/$eventId/docs/$')({
  component: function EventDocuments() {
    const { eventId, _splat: page } = Route.useParams();
    return (
      <OnceStarted>
        <Documents owner={{ eventId }} wording={BRIEF_WORDING} />
        {page === 'admarkdown' && <EventTakeaways />}
      </OnceStarted>
    );
  },
});
