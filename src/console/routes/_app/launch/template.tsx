import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { templatesQuery } from '../../../library/templates/queries.ts';
import { PickTemplatePage } from '../../../pages/templates/LaunchTemplatePage.tsx';

export const Route = createFileRoute('/_app/launch/template')({
  loader: () => load(templatesQuery),
  component: PickTemplatePage,
});
