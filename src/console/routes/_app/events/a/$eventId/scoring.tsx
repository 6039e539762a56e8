import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { AdminScoringPage } from '../../../../../exercises/scoring/AdminScoringPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/scoring')({
  validateSearch: z.object({ teams: z.array(z.string().max(64)).max(100).optional().catch(undefined) }),
  component: AdminScoringPage,
});
