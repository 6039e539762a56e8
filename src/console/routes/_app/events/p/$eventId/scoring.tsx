import { createFileRoute } from '@tanstack/react-router';
import { ParticipantScoringPage } from '../../../../../exercises/scoring/ParticipantScoringPage.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId/scoring')({
  component: ParticipantScoringPage,
});
