import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';
import { SnapshotsLayout } from '../../../../../ranges/snapshots/SnapshotsLayout.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/snapshots')({
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: SnapshotsLayout,
});
