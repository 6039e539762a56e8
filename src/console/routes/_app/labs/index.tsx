import { createFileRoute, redirect } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { RangesPage } from '../../../pages/ranges/RangesPage.tsx';
import { rangesQuery } from '../../../ranges/lifecycle/queries.ts';
import { listParams } from '../../../ui/list.ts';

let loadedBefore = false;

export const Route = createFileRoute('/_app/labs/')({
  async loader({ location, context, preload }) {
    const firstLoad = !loadedBefore && !preload;
    loadedBefore = true;
    const params = listParams(location.search);
    const { AWS, pagination, events } = await load(rangesQuery(params));
    const empty = pagination.total === 0 && !params.search;
    if (firstLoad && empty && events.length > 0 && context.user.Platform === 'own')
      throw redirect({ to: '/events/p', replace: true });
    // Ranges that exist stay in reach while their host is away: that is when they may need a force delete.
    if (!AWS && empty) throw redirect({ to: '/aws', replace: true });
  },
  component: RangesPage,
});
