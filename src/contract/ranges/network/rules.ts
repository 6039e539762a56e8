import { z } from 'zod';
import { checked, type Problem } from '../../fields.ts';
import { isCidr } from './addresses.ts';
import { vpnPoolsOf } from './layout.ts';

export const ANYWHERE = '0.0.0.0/0';
export const ALL_PROTOCOLS = '-1';

export const PORTS_MESSAGE = 'Ports must be *, a number from 0 to 65535, or a range such as 8000-8080';
const port = z.int(PORTS_MESSAGE).min(0, PORTS_MESSAGE).max(65535, PORTS_MESSAGE);

const ruleCidrProblem = (cidr: string): Problem => (isCidr(cidr) ? undefined : 'Enter a valid CIDR range');

/** One line of a subnet's allow-list. Ports count for TCP and UDP only. */
export const firewallRule = z
  .object({
    protocol: z.enum([ALL_PROTOCOLS, 'tcp', 'udp', 'icmp']),
    fromPort: port.default(0),
    toPort: port.default(65535),
    ipRange: checked(ruleCidrProblem),
    description: z.string().max(255, 'Description must be at most 255 characters').default(''),
  })
  .refine((rule) => rule.fromPort <= rule.toPort, { path: ['toPort'], message: PORTS_MESSAGE });
export type FirewallRule = z.output<typeof firewallRule>;

export const hasPorts = (rule: Pick<FirewallRule, 'protocol'>) =>
  rule.protocol === 'tcp' || rule.protocol === 'udp';

export const allowAll = (ipRange: string, description: string): FirewallRule => ({
  protocol: ALL_PROTOCOLS,
  fromPort: 0,
  toPort: 65535,
  ipRange,
  description,
});

const allowOut = (protocol: 'tcp' | 'udp', to: number, description: string): FirewallRule => ({
  protocol,
  fromPort: to,
  toPort: to,
  ipRange: ANYWHERE,
  description,
});

export function defaultInbound(rangeCidr: string, holdsAttackerInterface: boolean) {
  const pools = vpnPoolsOf(rangeCidr);
  return [
    allowAll(rangeCidr, 'Range network'),
    allowAll(pools.admin, 'Admin VPN'),
    ...(holdsAttackerInterface ? [allowAll(pools.attacker, 'Attacker VPN')] : []),
  ];
}

export function defaultOutbound(rangeCidr: string) {
  const pools = vpnPoolsOf(rangeCidr);
  return [
    allowAll(rangeCidr, 'Range network'),
    allowOut('udp', 53, 'DNS'),
    allowOut('tcp', 80, 'HTTP'),
    allowOut('tcp', 443, 'HTTPS'),
    allowAll(pools.admin, 'Admin VPN'),
    allowAll(pools.attacker, 'Attacker VPN'),
  ];
}
