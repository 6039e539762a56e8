import { createFileRoute } from '@tanstack/react-router';
import { SystemImagePage } from '../../../../../../pages/systems/SystemImagePage.tsx';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/image')({
  beforeLoad: requireRange((range) => range.abilities.canEdit && !range.TeamSim),
  component: SystemImagePage,
});
