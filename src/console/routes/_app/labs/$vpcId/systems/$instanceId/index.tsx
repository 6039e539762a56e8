import { createFileRoute } from '@tanstack/react-router';
import { SystemOverviewPage } from '../../../../../../pages/systems/SystemOverviewPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/')({
  component: SystemOverviewPage,
});
