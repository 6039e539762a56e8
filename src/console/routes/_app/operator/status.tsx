import { createFileRoute } from '@tanstack/react-router';
import { StatusPage } from '../../../installation/monitoring/StatusPage.tsx';

export const Route = createFileRoute('/_app/operator/status')({ component: StatusPage });
