// The admin box's firewall and DNS, as text. Only validated addresses and names get into either.
import { addressAt, normalCidr } from '../../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../../contract/ranges/network/layout.ts';
import { dnsOptions, egressRules, hostLines, LINK_LOCAL } from '../../../contract/ranges/network/way-out.ts';
import type { NetworkSpec } from '../../../engine/provider.ts';
import { SSH_PORT, VPN_PORT } from '../firewall.ts';
import { surroundings } from '../surroundings.ts';

/** Where Amazon answers DNS in every VPC. */
export const amazonResolverOf = (cidr: string) => addressAt(cidr, 2);

/**
 * For the box's own look-ups, which are of Debian's mirrors. It needs those also while Amazon's resolver is off.
 * dnsmasq does not read this, so no question of the range's goes this way.
 */
export const resolvConfOf = (cidr: string) =>
  [
    ...[amazonResolverOf(cidr), ...surroundings.publicResolvers].map((address) => `nameserver ${address}`),
    'options timeout:1',
  ].join('\n');

const set = (blocks: string[]) => `{ ${blocks.map(normalCidr).join(', ')} }`;

/** Subnets' rules are not here: security groups enforce them, on the way to and from this box too. */
export function rulesetOf(network: NetworkSpec) {
  const { cidr } = network;
  // Link-local holds the admin box's own instance metadata.
  const wayOut = egressRules(network, { never: [LINK_LOCAL] });
  const pools = set(Object.values(vpnPoolsOf(cidr)));
  return `flush ruleset
table inet tiltyard {
  chain input {
    type filter hook input priority filter; policy drop;
    iifname "lo" accept
    ct state established,related accept
    udp sport 67 udp dport 68 accept
    ip saddr ${cidr} jump services
    iifname "tun*" jump services
    ip saddr ${cidr} drop
    iifname "tun*" drop
    tcp dport ${SSH_PORT} accept
    udp dport ${VPN_PORT} accept
  }
  chain services {
    meta l4proto { tcp, udp } th dport 53 accept
    icmp type echo-request accept
  }
  chain forward {
    type filter hook forward priority filter; policy drop;
    ct state invalid drop
    ct state related accept
    ct direction reply accept
    iifname "tun*" ip saddr ${pools} ip daddr ${cidr} accept
    iifname "tun*" drop
    ip saddr != ${cidr} drop
    ip daddr ${pools} oifname "tun*" accept
    ip daddr ${cidr} drop
    ip daddr ${pools} reject
    ${wayOut.join('\n    ')}
  }
  chain output {
    type filter hook output priority filter; policy accept;
    meta skuid "playbook" jump playbooks
  }
  chain playbooks {
    oifname "lo" reject
    ip daddr ${cidr} tcp dport ${SSH_PORT} accept
    reject
  }
  chain postrouting {
    type nat hook postrouting priority srcnat; policy accept;
    ip saddr ${cidr} ip daddr != ${cidr} oifname != "tun*" masquerade
  }
}
`;
}

export const dnsmasqOf = (network: NetworkSpec) =>
  [
    'bind-dynamic',
    `listen-address=${network.adminBox.address}`,
    'addn-hosts=/etc/tiltyard/hosts',
    ...dnsOptions(network, amazonResolverOf(network.cidr)),
  ].join('\n');

export const hostsOf = (network: NetworkSpec) => hostLines(network).join('\n');
