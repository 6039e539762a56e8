import type { Subnet } from '../lifecycle/entities.ts';
import type { System } from '../systems/entities.ts';
import { contains } from './addresses.ts';
import { ALL_PROTOCOLS, type FirewallRule, hasPorts } from './rules.ts';

export const PROTOCOLS = ['tcp', 'udp', 'icmp'] as const;

/** The first packet of a connection. ICMP ignores the port. */
export interface Traffic {
  protocol: (typeof PROTOCOLS)[number];
  port: number;
}

export type Interface = System['NetworkInterfaces'][number];

type Rules = Pick<Subnet, 'Id' | 'Name' | 'Inbound' | 'Outbound'>;

/** One allow-list's answer. */
export interface Check {
  direction: 'Outbound' | 'Inbound';
  subnet: Rules;
  /** The address at the other end, which a rule has to cover. */
  peer: string;
  /** The first rule that matches. With none, the traffic is dropped here. */
  rule: FirewallRule | undefined;
}

export interface Verdict {
  passes: boolean;
  /** The interface that sends. */
  source: Interface;
  destination: Interface;
  /** Outbound, then Inbound. None for traffic that never leaves its system. */
  checks: Check[];
}

const allows = (rule: FirewallRule, peer: string, { protocol, port }: Traffic) =>
  (rule.protocol === ALL_PROTOCOLS || rule.protocol === protocol) &&
  (!hasPorts(rule) || (rule.fromPort <= port && port <= rule.toPort)) &&
  contains(rule.ipRange, peer);

/**
 * Whether the rules let a system open a connection to an interface. They are stateful, so replies need no rule,
 * and they hold on every interface, so traffic within one subnet meets both of its lists.
 */
export function trafficVerdict(
  subnets: readonly Rules[],
  { NetworkInterfaces: own }: Pick<System, 'NetworkInterfaces'>,
  destination: Interface,
  traffic: Traffic,
): Verdict {
  if (own.some(({ IpAddress }) => IpAddress === destination.IpAddress))
    return { passes: true, source: destination, destination, checks: [] };

  const source = own.find(({ SubnetId }) => SubnetId === destination.SubnetId) ?? own[0];
  if (!source) throw new Error('The system has no interface');

  function check(direction: Check['direction'], at: Interface, { IpAddress: peer }: Interface): Check {
    const subnet = subnets.find(({ Id }) => Id === at.SubnetId);
    if (!subnet) throw new Error(`${at.IpAddress} is in no known subnet`);
    return { direction, subnet, peer, rule: subnet[direction].find((rule) => allows(rule, peer, traffic)) };
  }
  const checks = [check('Outbound', source, destination), check('Inbound', destination, source)];
  return { passes: checks.every(({ rule }) => rule), source, destination, checks };
}
