import { createFileRoute } from '@tanstack/react-router';
import { loadEvent } from '../../../../../exercises/events/queries.ts';
import { AdminLayout } from '../../../../../pages/events/AdminLayout.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId')({
  loader: ({ params }) => loadEvent(params.eventId, '/events/a'),
  component: AdminLayout,
});
