import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { submissionResult } from '../../../../../../contract/exercises/scoring/entities.ts';
import { SubmissionsPage } from '../../../../../exercises/scoring/SubmissionsPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/submissions')({
  validateSearch: z.object({ result: submissionResult.optional().catch(undefined) }),
  component: SubmissionsPage,
});
