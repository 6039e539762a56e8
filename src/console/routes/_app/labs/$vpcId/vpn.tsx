import { createFileRoute } from '@tanstack/react-router';
import { VpnPage } from '../../../../ranges/vpn/VpnPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/vpn')({ component: VpnPage });
