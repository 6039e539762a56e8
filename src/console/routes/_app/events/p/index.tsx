import { createFileRoute, redirect } from '@tanstack/react-router';
import { MyEventsPage } from '../../../../exercises/events/MyEventsPage.tsx';

export const Route = createFileRoute('/_app/events/p/')({
  // A parent platform's users find their team's range in the range list.
  beforeLoad({ context }) {
    if (context.user.Platform !== 'own') throw redirect({ to: '/labs', replace: true });
  },
  component: MyEventsPage,
});
