import { createFileRoute } from '@tanstack/react-router';
import { EventInjectsPage } from '../../../../../exercises/injects/EventInjectsPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/injects')({ component: EventInjectsPage });
