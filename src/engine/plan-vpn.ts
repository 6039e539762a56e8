import type { VpnSpec } from '../contract/ranges/vpn/spec.ts';
import type { DesiredRange } from './desired.ts';
import type { ObservedRange } from './provider.ts';

export interface VpnStep {
  do: 'ensureVpn';
  vpn: VpnSpec | null;
}

export const VPN_LANE = 'vpn';

/** It has a lane of its own: a VPN that cannot start costs the range nothing, and a revocation waits for nothing. */
export function planVpn(
  range: DesiredRange,
  { vpnVersion }: ObservedRange,
  networkReady: boolean,
): VpnStep[] {
  const wanted = range.network.adminBox.on ? range.vpn : undefined;
  if (wanted?.spec.version === vpnVersion) return [];
  if (vpnVersion === undefined && (!networkReady || wanted?.failed)) return [];
  return [{ do: 'ensureVpn', vpn: wanted?.spec ?? null }];
}
