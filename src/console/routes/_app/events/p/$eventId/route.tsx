import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../../api/query.ts';
import { loadEvent } from '../../../../../exercises/events/queries.ts';
import { ownRangeQuery } from '../../../../../exercises/team-ranges/queries.ts';
import { ParticipantLayout } from '../../../../../pages/events/ParticipantLayout.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId')({
  async loader({ params }) {
    await loadEvent(params.eventId, '/events/p');
    await load(ownRangeQuery(params.eventId));
  },
  component: ParticipantLayout,
});
