import { createFileRoute } from '@tanstack/react-router';
import { EventFlagsPage } from '../../../../../pages/events/EventFlagsPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/flags')({ component: EventFlagsPage });
