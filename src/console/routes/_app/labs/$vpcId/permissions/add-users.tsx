import { createFileRoute } from '@tanstack/react-router';
import { AddRangeUsersPage } from '../../../../../pages/ranges/AddRangeUsersPage.tsx';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/permissions/add-users')({
  beforeLoad: requireRange((range) => range.abilities.canEditPermissions),
  component: AddRangeUsersPage,
});
