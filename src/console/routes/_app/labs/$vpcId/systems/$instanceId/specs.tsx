import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';
import { SpecsPage } from '../../../../../../ranges/systems/SpecsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/specs')({
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: SpecsPage,
});
