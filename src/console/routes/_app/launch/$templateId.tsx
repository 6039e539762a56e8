import { createFileRoute, redirect } from '@tanstack/react-router';
import { loadTemplate } from '../../../library/templates/queries.ts';
import { LaunchTemplatePage } from '../../../pages/templates/LaunchTemplatePage.tsx';

export const Route = createFileRoute('/_app/launch/$templateId')({
  async beforeLoad({ params, preload }) {
    const { State } = await loadTemplate(params.templateId, preload);
    if (State !== 'ready') throw redirect({ to: '/templates/$templateId', params, replace: true });
  },
  component: LaunchTemplatePage,
});
