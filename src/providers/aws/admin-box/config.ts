// The admin box's firewall and DNS, as text. Only validated addresses and names get into either.
import { addressAt, normalCidr, PRIVATE_BLOCKS } from '../../../contract/network/addresses.ts';
import { vpnPoolsOf } from '../../../contract/network/layout.ts';
import type { NetworkSpec } from '../../../engine/provider.ts';
import { SSH_PORT, VPN_PORT } from '../firewall.ts';
import type { AwsAccess } from '../options.ts';
import { isTestDouble } from '../pace.ts';

/** Where Amazon answers DNS in every VPC. */
export const amazonResolverOf = (cidr: string) => addressAt(cidr, 2);

/** Quad9 and Cloudflare. A test double gets an address that is set aside for examples. */
const publicResolvers = (access: AwsAccess) =>
  isTestDouble(access) ? ['192.0.2.53'] : ['9.9.9.9', '1.1.1.1'];

/**
 * For the box's own look-ups, which are of Debian's mirrors. It needs those also while Amazon's resolver is off.
 * dnsmasq does not read this, so no question of the range's goes this way.
 */
export const resolvConfOf = (access: AwsAccess, cidr: string) =>
  [
    ...[amazonResolverOf(cidr), ...publicResolvers(access)].map((address) => `nameserver ${address}`),
    'options timeout:1',
  ].join('\n');

/** No allow-list opens these. Link-local holds the admin box's own instance metadata. */
const NEVER = ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/3'];

const set = (blocks: string[]) => `{ ${blocks.map(normalCidr).join(', ')} }`;

function egressLines({ egress }: NetworkSpec) {
  if (!egress) return ['reject'];
  return [
    `ip daddr ${set(NEVER)} reject`,
    ...egress.allowed.map((block) => `ip daddr ${normalCidr(block)} accept`),
    ...[...PRIVATE_BLOCKS, ...egress.blocked].map((block) => `ip daddr ${normalCidr(block)} reject`),
    'accept',
  ];
}

/** Subnets' rules are not here: security groups enforce them, on the way to and from this box too. */
export function rulesetOf(network: NetworkSpec) {
  const { cidr } = network;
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
    ${egressLines(network).join('\n    ')}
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

export function dnsmasqOf({ cidr, domain, egress, adminBox }: NetworkSpec) {
  return [
    ...'bind-dynamic no-resolv no-hosts domain-needed bogus-priv user=nobody'.split(' '),
    `listen-address=${adminBox.address}`,
    'addn-hosts=/etc/tiltyard/hosts',
    ...(domain ? [`local=/${domain}/`] : []),
    egress ? `server=${amazonResolverOf(cidr)}` : 'local=/#/',
  ].join('\n');
}

export const hostsOf = ({ hosts, domain }: NetworkSpec) =>
  hosts
    .map(({ hostname, addresses }) =>
      [addresses[0], ...(domain ? [`${hostname}.${domain}`] : []), hostname].join(' '),
    )
    .join('\n');
