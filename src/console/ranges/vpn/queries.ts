import { listVpnConfigs } from '../../../contract/ranges/vpn/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

/** Nobody announces a client's coming and going, so this is also read on a timer. */
export const vpnQuery = (vpcId: string) => ({
  ...apiQuery(listVpnConfigs, { vpcId }, { topics: [{ topic: 'range', id: vpcId }] }),
  refetchInterval: 5000,
});
