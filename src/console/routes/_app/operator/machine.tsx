import { createFileRoute } from '@tanstack/react-router';
import { MachinePage } from '../../../installation/operator/MachinePage.tsx';

export const Route = createFileRoute('/_app/operator/machine')({ component: MachinePage });
