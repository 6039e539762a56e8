import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../../../ranges/lifecycle/queries.ts';
import { requirePlaybooks } from '../../../../../../../ranges/playbooks/guard.ts';
import { SystemPlaybooksLayout } from '../../../../../../../ranges/playbooks/SystemPlaybooksLayout.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/playbooks')({
  beforeLoad(where) {
    requirePlaybooks(where);
    return requireRange((range) => range.abilities.canEdit)(where);
  },
  component: SystemPlaybooksLayout,
});
