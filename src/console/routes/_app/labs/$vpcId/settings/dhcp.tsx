import { createFileRoute } from '@tanstack/react-router';
import { DhcpPage } from '../../../../../ranges/network/DhcpPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/dhcp')({ component: DhcpPage });
