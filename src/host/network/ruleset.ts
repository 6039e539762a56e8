// The router's firewall, as text for nft. Only validated addresses and numbers get into it, never a description.
import {
  addressAt,
  contains,
  gatewayOf,
  normalCidr,
  UPLINK_CIDR,
} from '../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../contract/ranges/network/layout.ts';
import { ALL_PROTOCOLS, type FirewallRule, hasPorts } from '../../contract/ranges/network/rules.ts';
import { egressRules } from '../../contract/ranges/network/way-out.ts';
import type { Network } from '../protocol.ts';
import { bridgeOf, macOf, UPLINK, VPN_DEVICE } from './names.ts';

/** Where the uplink answers DNS, by asking the host's own resolver. */
export const UPLINK_RESOLVER = addressAt(UPLINK_CIDR, 3);

type Subnet = Network['subnets'][number];

const chainName = (direction: 'from' | 'to', { cidr }: Subnet) =>
  `${direction}_${bridgeOf(cidr).replaceAll('-', '_')}`;

function match(rule: FirewallRule, side: 'saddr' | 'daddr') {
  const peer = `ip ${side} ${normalCidr(rule.ipRange)}`;
  if (rule.protocol === ALL_PROTOCOLS) return peer;
  if (!hasPorts(rule)) return `${peer} ip protocol icmp`;
  const ports = rule.fromPort === rule.toPort ? rule.fromPort : `${rule.fromPort}-${rule.toPort}`;
  return `${peer} ${rule.protocol} dport ${ports}`;
}

const block = (title: string, lines: string[]) => [`${title} {`, ...lines.map((line) => `  ${line}`), '}'];

const allowList = (name: string, rules: FirewallRule[], side: 'saddr' | 'daddr') =>
  block(`chain ${name}`, [...rules.map((rule) => `${match(rule, side)} return`), 'drop']);

/** Spoofing is allowed inside a subnet, but what the router takes in or passes on must be from where it says. */
const sourceChecks = ({ subnets }: Network, routedOnly: boolean) =>
  subnets.map(({ cidr }) => {
    const leaving = routedOnly ? ` oifname != "${bridgeOf(cidr)}"` : '';
    return `iifname "${bridgeOf(cidr)}"${leaving} ip saddr != ${cidr} drop`;
  });

const outboundChecks = ({ subnets }: Network) =>
  subnets.map((subnet) => `iifname "${bridgeOf(subnet.cidr)}" jump ${chainName('from', subnet)}`);

const FROM_VPN = `iifname "${VPN_DEVICE}"`;

/** OpenVPN holds each client to its own address. This holds OpenVPN to the pools, and its clients to the range. */
function vpnChecks({ cidr }: Network) {
  const { admin, attacker } = vpnPoolsOf(cidr);
  return [`${FROM_VPN} ip saddr != { ${admin}, ${attacker} } drop`, `${FROM_VPN} ip daddr != ${cidr} drop`];
}

const gatewayServices = (toGateway: string) => [
  `${toGateway} meta l4proto { tcp, udp } th dport 53 accept`,
  `${toGateway} icmp type echo-request accept`,
];

function forward(network: Network) {
  return block('chain forward', [
    'type filter hook forward priority filter; policy drop;',
    'meta nfproto != ipv4 drop',
    ...sourceChecks(network, true),
    ...vpnChecks(network),
    'ct state invalid drop',
    'ct state related accept',
    // Only replies skip the rules, so removing a rule also cuts the connections that it let in.
    'ct direction reply accept',
    `iifname "${UPLINK}" drop`,
    ...outboundChecks(network),
    `oifname "${UPLINK}" goto egress`,
    ...network.subnets.map((subnet) => `oifname "${bridgeOf(subnet.cidr)}" jump ${chainName('to', subnet)}`),
    'accept',
  ]);
}

function input(network: Network) {
  const { subnets, adminBox } = network;
  const adminSubnet = subnets.filter(({ cidr }) => contains(cidr, adminBox.address));
  return block('chain input', [
    'type filter hook input priority filter; policy drop;',
    'iifname "lo" accept',
    'iifname "net-*" udp dport 67 accept',
    ...sourceChecks(network, false),
    ...vpnChecks(network),
    'ct state established,related accept',
    ...subnets.flatMap(({ cidr }) =>
      gatewayServices(`iifname "${bridgeOf(cidr)}" ip daddr ${gatewayOf(cidr)}`),
    ),
    // A VPN client may use the gateway of any subnet that lets it in.
    ...subnets.flatMap((subnet) => {
      const toGateway = `${FROM_VPN} ip daddr ${gatewayOf(subnet.cidr)}`;
      return [`${toGateway} jump ${chainName('to', subnet)}`, ...gatewayServices(toGateway)];
    }),
    `ip daddr != ${adminBox.address} drop`,
    ...outboundChecks(network),
    ...adminSubnet.map((subnet) => `jump ${chainName('to', subnet)}`),
    'icmp type echo-request accept',
  ]);
}

/** No neighbour hears what is said to the admin box, or speaks in its name, whoever it has persuaded that it is the gateway. */
const adminBoxFrames = ({ subnets, adminBox }: Network) =>
  block('chain prerouting', [
    'type filter hook prerouting priority filter; policy accept;',
    `ip saddr ${adminBox.address} drop`,
    ...subnets.map(
      ({ cidr }) =>
        `ip daddr ${adminBox.address} ip saddr ${cidr} meta pkttype set host ether daddr set ${macOf(gatewayOf(cidr))}`,
    ),
  ]);

/** `hostAddresses` are the host's own addresses and the networks that they are on. */
export function rulesetOf(network: Network, hostAddresses: string[]) {
  const filter = [
    ...network.subnets.flatMap((subnet) => [
      ...allowList(chainName('from', subnet), subnet.outbound, 'daddr'),
      ...allowList(chainName('to', subnet), subnet.inbound, 'saddr'),
    ]),
    ...block('chain egress', egressRules(network, { networks: hostAddresses })),
    ...forward(network),
    ...input(network),
    // The router itself needs nothing outside but names.
    ...block('chain output', [
      'type filter hook output priority filter; policy accept;',
      `oifname "${UPLINK}" ip daddr ${UPLINK_RESOLVER} meta l4proto { tcp, udp } th dport 53 accept`,
      `oifname "${UPLINK}" drop`,
    ]),
    ...block('chain postrouting', [
      'type nat hook postrouting priority srcnat; policy accept;',
      `oifname "${UPLINK}" masquerade`,
    ]),
  ];

  // The chains above see bridged IPv4 only. IPv6 or a VLAN tag would otherwise pass between neighbours unfiltered.
  const frames = block('chain forward', [
    'type filter hook forward priority filter; policy drop;',
    'meta protocol { ip, arp } ether type { ip, arp } accept',
  ]);

  return [
    'flush ruleset',
    ...block('table inet tiltyard', filter),
    ...block('table bridge tiltyard', [...adminBoxFrames(network), ...frames]),
    '',
  ].join('\n');
}
