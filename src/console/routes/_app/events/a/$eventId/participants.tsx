import { createFileRoute } from '@tanstack/react-router';
import { ParticipantsPage } from '../../../../../pages/events/ParticipantsPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/participants')({ component: ParticipantsPage });
