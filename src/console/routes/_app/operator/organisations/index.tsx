import { createFileRoute } from '@tanstack/react-router';
import { OrganisationsPage } from '../../../../installation/operator/OrganisationsPage.tsx';

export const Route = createFileRoute('/_app/operator/organisations/')({ component: OrganisationsPage });
