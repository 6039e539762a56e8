import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { teamRangeState } from '../../../../../../contract/exercises/team-ranges/entities.ts';
import { TeamRangesPage } from '../../../../../exercises/team-ranges/TeamRangesPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/ranges')({
  validateSearch: z.object({ state: teamRangeState.optional().catch(undefined) }),
  component: TeamRangesPage,
});
