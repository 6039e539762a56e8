import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { ManagerReportPage } from '../../../../../exercises/reports/ManagerReportPage.tsx';

export const Route = createFileRoute('/_app/events/a/$eventId/report')({
  validateSearch: z.object({ team: z.string().max(64).optional().catch(undefined) }),
  component: ManagerReportPage,
});
