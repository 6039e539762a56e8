// What a range may reach and look up outside itself. This machine's router and the admin box on AWS print the same policy.
import { normalCidr, PRIVATE_BLOCKS, UPLINK_CIDR } from './addresses.ts';

interface Network {
  cidr: string;
  domain: string;
  /** Null for no way out. */
  egress: { allowed: string[]; blocked: string[] } | null;
  hosts: { hostname: string; addresses: string[] }[];
}

/** No allow-list opens these. */
const NEVER = ['0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', UPLINK_CIDR];

export const LINK_LOCAL = '169.254.0.0/16';

/** Not the public internet: private networks, the addresses of clouds' metadata, and the special blocks. */
const NOT_PUBLIC = [...PRIVATE_BLOCKS, LINK_LOCAL, '168.63.129.16/32', '192.0.0.0/24', '198.18.0.0/15'];

interface HostsOwn {
  /** Closed unless the operator allows them. */
  networks?: string[];
  never?: string[];
}

/** The nft rules for a packet that is leaving the range. */
export function egressRules({ cidr, egress }: Network, { networks = [], never = [] }: HostsOwn) {
  const refusal = 'reject with icmp admin-prohibited';
  if (!egress) return [refusal];
  const rules = (blocks: string[], verdict: string) =>
    blocks.map((block) => `ip daddr ${normalCidr(block)} ${verdict}`);
  return [
    ...rules([...NEVER, ...never, cidr], refusal),
    ...rules(egress.allowed, 'accept'),
    ...rules([...NOT_PUBLIC, ...networks, ...egress.blocked], refusal),
    'accept',
  ];
}

/** The options with which dnsmasq answers for the range, and asks `resolver` about other names if there is a way out. */
export const dnsOptions = ({ domain, egress }: Network, resolver: string) => [
  ...'no-resolv no-hosts domain-needed bogus-priv user=nobody'.split(' '),
  ...(domain ? [`local=/${domain}/`] : []),
  egress ? `server=${resolver}` : 'local=/#/',
  // That resolver may know the host's private network. Answers that point into one are dropped.
  ...(egress?.allowed.length === 0 ? ['stop-dns-rebind'] : []),
];

/** The lines of a hosts file. */
export const hostLines = ({ hosts, domain }: Network) =>
  hosts.map(({ hostname, addresses }) =>
    [addresses[0], ...(domain ? [`${hostname}.${domain}`] : []), hostname].join(' '),
  );
