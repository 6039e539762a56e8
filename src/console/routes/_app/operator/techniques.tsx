import { createFileRoute } from '@tanstack/react-router';
import { TechniquesPage } from '../../../exercises/flags/TechniquesPage.tsx';

export const Route = createFileRoute('/_app/operator/techniques')({ component: TechniquesPage });
