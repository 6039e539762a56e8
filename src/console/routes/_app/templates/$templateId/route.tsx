import { createFileRoute, redirect } from '@tanstack/react-router';
import { loadTemplate } from '../../../../library/templates/queries.ts';
import { TemplateLayout } from '../../../../pages/templates/TemplateLayout.tsx';

export const Route = createFileRoute('/_app/templates/$templateId')({
  async beforeLoad({ params, preload }) {
    const { Id } = await loadTemplate(params.templateId, preload);
    // Someone who was given the template by email has a copy of their own.
    if (Id !== params.templateId)
      throw redirect({ to: '/templates/$templateId', params: { templateId: Id }, replace: true });
  },
  component: TemplateLayout,
});
