import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../ranges/lifecycle/queries.ts';
import { AddSystemPage } from '../../../../ranges/systems/AddSystemPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/addsystem')({
  beforeLoad: requireRange((range) => range.abilities.canEdit && !range.Legacy),
  component: AddSystemPage,
});
