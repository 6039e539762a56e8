import { createFileRoute } from '@tanstack/react-router';
import { PermissionsPage } from '../../../../../pages/ranges/PermissionsPage.tsx';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/permissions/')({
  beforeLoad: requireRange((range) => range.abilities.canViewPermissions),
  component: PermissionsPage,
});
