import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';
import { DeleteSystemPage } from '../../../../../../ranges/systems/DeleteSystemPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/delete')({
  beforeLoad: requireRange((range) => range.abilities.canEdit),
  component: DeleteSystemPage,
});
