// Firewall rules as a range file writes them, and back.
import { isAddress, isCidr, normalCidr } from '../../ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../ranges/network/layout.ts';
import { ALL_PORTS, formatPorts, parsePorts } from '../../ranges/network/ports.ts';
import { ALL_PROTOCOLS, ANYWHERE, type FirewallRule, hasPorts } from '../../ranges/network/rules.ts';

export interface Traffic {
  protocol?: 'all' | 'tcp' | 'udp' | 'icmp';
  ports?: string;
  description: string;
}

export function namedPeers(rangeCidr: string) {
  const pools = vpnPoolsOf(rangeCidr);
  return new Map([
    ['range', rangeCidr],
    ['anywhere', ANYWHERE],
    ['admin-vpn', pools.admin],
    ['attacker-vpn', pools.attacker],
  ]);
}

/** `names` holds the named peers and the systems. Nothing for a peer that is none of them, and no address. */
export function blockOf(peer: string, names: ReadonlyMap<string, string>) {
  if (isCidr(peer)) return normalCidr(peer);
  return isAddress(peer) ? `${peer}/32` : names.get(peer.toLowerCase());
}

export function ruleOf(ipRange: string, { ports, description, ...given }: Traffic): FirewallRule {
  const named = given.protocol ?? (ports ? 'tcp' : 'all');
  const protocol = named === 'all' ? ALL_PROTOCOLS : named;
  return { protocol, ...((ports && parsePorts(ports)) || ALL_PORTS), ipRange, description };
}

export function writeRule(rule: FirewallRule, rangeCidr: string) {
  const ports = hasPorts(rule) ? formatPorts(rule) : '*';
  return {
    peer: [...namedPeers(rangeCidr)].find(([, block]) => block === rule.ipRange)?.[0] ?? rule.ipRange,
    protocol: rule.protocol === ALL_PROTOCOLS ? undefined : rule.protocol,
    ports: ports === '*' ? undefined : /^\d+$/.test(ports) ? Number(ports) : ports,
    description: rule.description || undefined,
  };
}
