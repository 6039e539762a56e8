import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../ranges/lifecycle/queries.ts';
import { ActivityPage } from '../../../../ranges/operations/ActivityPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/activity')({
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: ActivityPage,
});
