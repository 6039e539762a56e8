import { isDeepStrictEqual } from 'node:util';
import type { RangeAbilities } from '../../../contract/access.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import * as api from '../../../contract/ranges/network/endpoints.ts';
import type { saveDhcp as endpoint } from '../../../contract/ranges/network/endpoints.ts';
import { vpnPoolsOf } from '../../../contract/ranges/network/layout.ts';
import { legacyNetworkProblem } from '../../../contract/ranges/network/restrictions.ts';
import type { VpnDns } from '../../platform/database/tables/range-parts.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Call, Feature } from '../../platform/http/routes.ts';
import { changeRange, refuse, wantRange, wantSystems } from '../model/intent.ts';
import { handle, type RangeServices } from '../services.ts';
import { saveSubnet } from './subnets.ts';

type DhcpCall = Call<typeof endpoint>;

const merged = (stored: VpnDns['admin'], given: DhcpCall['input']['VpnParams']['Admin']) => ({
  domains: given?.Domains ?? stored?.domains ?? [],
  dnsServers: given?.DnsServers ?? stored?.dnsServers ?? [],
});

function saveDhcp(services: RangeServices, { actor, range: { id, locked }, input }: DhcpCall) {
  refuse(legacyNetworkProblem(locked));
  const request = { rangeId: id, userId: actor.userId, title: 'Change the DHCP settings' };

  return changeRange(services, request, async (change) => {
    const { range, systems } = change;
    const { Domain: domain = range.domain, DnsServers: dnsServers = range.dnsServers } = input.DhcpOptions;
    const vpnDns: VpnDns = {
      admin: merged(range.vpnDns.admin, input.VpnParams.Admin),
      attacker: merged(range.vpnDns.attacker, input.VpnParams.User),
    };
    await wantRange(change, id, { domain, dnsServers, vpnDns: JSON.stringify(vpnDns) });
    if (isDeepStrictEqual([domain, dnsServers], [range.domain, range.dnsServers])) return;

    // The engine would bring them up to date anyway. This makes the operation last until it has.
    const running = systems.filter(
      ({ state, settled, failure, adminBox }) => state === 'running' && settled && !failure && !adminBox,
    );
    await wantSystems(change, running, { state: 'running' });
  });
}

export function presentVpnParams(
  { cidr, vpnDns: all }: RangeRow,
  { canView }: RangeAbilities,
): Range['VpnParams'] {
  const vpnDns: typeof all = canView ? all : { attacker: all.attacker };
  const of = (access: keyof typeof vpnDns) => ({
    Domains: vpnDns[access]?.domains ?? [],
    DnsServers: vpnDns[access]?.dnsServers ?? [],
    CidrRange: vpnPoolsOf(cidr)[access],
  });
  return { Admin: of('admin'), User: of('attacker') };
}

export const network: Feature<RangeServices> = {
  routes: [handle(api.saveSubnet, saveSubnet), handle(api.saveDhcp, saveDhcp)],
};
