import { createFileRoute } from '@tanstack/react-router';
import { SystemSnapshotsPage } from '../../../../../../ranges/snapshots/SystemSnapshotsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/snapshots/system/{-$instanceId}')({
  component: SystemSnapshotsPage,
});
