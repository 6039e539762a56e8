import { createFileRoute } from '@tanstack/react-router';
import { NewSubnetPage } from '../../../../../../ranges/network/SubnetPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/subnets/create')({
  component: NewSubnetPage,
});
