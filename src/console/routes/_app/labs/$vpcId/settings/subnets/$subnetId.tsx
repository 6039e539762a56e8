import { createFileRoute } from '@tanstack/react-router';
import { SubnetPage } from '../../../../../../ranges/network/SubnetPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/subnets/$subnetId')({
  component: SubnetPage,
});
