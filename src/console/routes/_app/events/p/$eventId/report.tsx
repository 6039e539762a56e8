import { createFileRoute } from '@tanstack/react-router';
import { TeamReportPage } from '../../../../../exercises/reports/TeamReportPage.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId/report')({ component: TeamReportPage });
