import { createFileRoute } from '@tanstack/react-router';
import { ChecksPage } from '../../../../../exercises/checks/ChecksPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/checks')({ component: ChecksPage });
