import { createFileRoute } from '@tanstack/react-router';
import { requireUser } from '../api/user.ts';
import { ScreenPage } from '../connect/desktops/ScreenPage.tsx';
import { loadRange } from '../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/screen/$vpcId/$instanceId')({
  beforeLoad: requireUser,
  loader: ({ params }) => loadRange(params.vpcId),
  component: ScreenPage,
});
