import { createFileRoute } from '@tanstack/react-router';
import { ManualHome } from '../../../installation/manual/ManualHome.tsx';

export const Route = createFileRoute('/_app/manual/')({ component: ManualHome });
