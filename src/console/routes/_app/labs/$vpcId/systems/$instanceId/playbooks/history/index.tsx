import { createFileRoute } from '@tanstack/react-router';
import { HistoryPage } from '../../../../../../../../ranges/playbooks/HistoryPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/playbooks/history/')({
  component: HistoryPage,
});
