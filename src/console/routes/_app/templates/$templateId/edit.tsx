import { createFileRoute, redirect } from '@tanstack/react-router';
import { EditTemplatePage } from '../../../../library/templates/EditTemplatePage.tsx';
import { loadTemplate } from '../../../../library/templates/queries.ts';

export const Route = createFileRoute('/_app/templates/$templateId/edit')({
  async beforeLoad({ params, preload }) {
    const { abilities } = await loadTemplate(params.templateId, preload);
    if (!abilities.canEdit) throw redirect({ to: '/templates/$templateId', params, replace: true });
  },
  component: EditTemplatePage,
});
