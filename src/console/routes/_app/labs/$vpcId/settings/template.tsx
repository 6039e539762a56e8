import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../../api/query.ts';
import { templatesQuery } from '../../../../../library/templates/queries.ts';
import { TemplateRangePage } from '../../../../../library/templates/TemplateRangePage.tsx';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/template')({
  beforeLoad: requireRange((range) => range.abilities.canTemplate),
  loader: () => load(templatesQuery),
  component: TemplateRangePage,
});
