import { createFileRoute } from '@tanstack/react-router';
import { TemplateOverviewPage } from '../../../../library/templates/TemplateOverviewPage.tsx';

export const Route = createFileRoute('/_app/templates/$templateId/')({ component: TemplateOverviewPage });
