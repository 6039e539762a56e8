import { createFileRoute, redirect } from '@tanstack/react-router';
import { load } from '../../../../../api/query.ts';
import { loadEvent } from '../../../../../exercises/events/queries.ts';
import { ownRangeQuery } from '../../../../../exercises/team-ranges/queries.ts';

export const Route = createFileRoute('/_app/events/p/$eventId/')({
  async loader({ params }) {
    await loadEvent(params.eventId, '/events/p');
    const { Systems } = await load(ownRangeQuery(params.eventId));
    if (Systems.length > 0) throw redirect({ to: '/events/p/$eventId/systems', params, replace: true });
    throw redirect({ to: '/events/p/$eventId/docs/$', params: { ...params, _splat: '' }, replace: true });
  },
});
