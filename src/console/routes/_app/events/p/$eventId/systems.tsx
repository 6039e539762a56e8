import { createFileRoute } from '@tanstack/react-router';
import { OnceStarted } from '../../../../../exercises/events/OnceStarted.tsx';
import { OwnRangePage } from '../../../../../exercises/team-ranges/OwnRangePage.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId/systems')({
  component: () => (
    <OnceStarted>
      <OwnRangePage />
    </OnceStarted>
  ),
});
