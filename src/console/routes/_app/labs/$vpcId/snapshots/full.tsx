import { createFileRoute } from '@tanstack/react-router';
import { FullSnapshotsPage } from '../../../../../ranges/snapshots/FullSnapshotsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/snapshots/full')({ component: FullSnapshotsPage });
