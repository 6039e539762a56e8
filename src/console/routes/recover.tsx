import { createFileRoute } from '@tanstack/react-router';
import { RecoverPage } from '../people/auth/RecoverPage.tsx';

export const Route = createFileRoute('/recover')({ component: RecoverPage });
