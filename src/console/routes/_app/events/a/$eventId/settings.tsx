import { createFileRoute } from '@tanstack/react-router';
import { EventSettingsPage } from '../../../../../exercises/events/EventSettingsPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/settings')({ component: EventSettingsPage });
