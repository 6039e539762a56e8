import { createFileRoute } from '@tanstack/react-router';
import { requireUser } from '../api/user.ts';
import { ConsolePage } from '../pages/systems/ConsolePage.tsx';
import { loadRange } from '../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/console/$vpcId/$instanceId')({
  beforeLoad: requireUser,
  loader: ({ params }) => loadRange(params.vpcId),
  component: ConsolePage,
});
