import { createFileRoute } from '@tanstack/react-router';
import { SubnetsPage } from '../../../../../../ranges/network/SubnetsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/subnets/')({ component: SubnetsPage });
