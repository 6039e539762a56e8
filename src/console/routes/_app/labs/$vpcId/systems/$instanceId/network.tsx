import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';
import { InterfacesPage } from '../../../../../../ranges/systems/InterfacesPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/network')({
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: InterfacesPage,
});
