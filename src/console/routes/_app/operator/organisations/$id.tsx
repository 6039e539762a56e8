import { createFileRoute } from '@tanstack/react-router';
import { OrganisationPage } from '../../../../installation/operator/OrganisationPage.tsx';

export const Route = createFileRoute('/_app/operator/organisations/$id')({ component: OrganisationPage });
