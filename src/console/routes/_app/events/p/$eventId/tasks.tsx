import { createFileRoute } from '@tanstack/react-router';
import { OnceStarted } from '../../../../../exercises/events/OnceStarted.tsx';
import { Tasks } from '../../../../../exercises/scoring/Tasks.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId/tasks')({
  component: () => (
    <OnceStarted>
      <Tasks />
    </OnceStarted>
  ),
});
