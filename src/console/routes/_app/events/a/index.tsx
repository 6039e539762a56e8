import { createFileRoute } from '@tanstack/react-router';
import { ManageEventsPage } from '../../../../pages/events/ManageEventsPage.tsx';

export const Route = createFileRoute('/_app/events/a/')({ component: ManageEventsPage });
