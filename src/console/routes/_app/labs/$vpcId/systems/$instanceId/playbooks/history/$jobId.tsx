import { createFileRoute } from '@tanstack/react-router';
import { JobPage } from '../../../../../../../../ranges/playbooks/JobPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/playbooks/history/$jobId')({
  component: JobPage,
});
