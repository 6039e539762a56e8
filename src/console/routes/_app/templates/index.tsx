import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { templatesQuery } from '../../../library/templates/queries.ts';
import { TemplatesPage } from '../../../pages/templates/TemplatesPage.tsx';

export const Route = createFileRoute('/_app/templates/')({
  loader: () => load(templatesQuery),
  component: TemplatesPage,
});
