import { createFileRoute } from '@tanstack/react-router';
import { NewAppPage } from '../../../../../ranges/apps/AppFormPage.tsx';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/apps/new')({
  beforeLoad: requireRange((range) => range.abilities.canEdit),
  component: NewAppPage,
});
