import fc from 'fast-check';
import type { Verdict } from '../../src/contract/ranges/network/traffic.ts';

/** Rules that often hit, and often just miss, the given addresses and ports. Host bits are left set, as users do. */
export function arbitraryRules(addresses: string[], ports: number[]) {
  const port = fc.constantFrom(...ports);
  const rule = fc
    .record({
      protocol: fc.constantFrom('-1', 'tcp', 'tcp', 'udp', 'icmp'),
      ends: fc.tuple(port, port),
      address: fc.constantFrom(...addresses),
      prefix: fc.constantFrom(0, 16, 23, 24, 24, 30, 31, 32),
    })
    .map(({ protocol, ends, address, prefix }) => ({
      protocol,
      fromPort: Math.min(...ends),
      toPort: Math.max(...ends),
      ipRange: `${address}/${prefix}`,
      description: '',
    }));
  return fc.array(rule, { maxLength: 7 });
}

/** For checking that a sample has met every kind of case. */
export function kindOf({ source, destination, checks }: Verdict) {
  const way = source.SubnetId === destination.SubnetId ? 'neighbours' : 'routed';
  return `${way}: ${checks.find(({ rule }) => !rule)?.direction ?? 'passes'}`;
}

export const EVERY_KIND = new Set(
  ['neighbours', 'routed'].flatMap((way) => ['Outbound', 'Inbound', 'passes'].map((end) => `${way}: ${end}`)),
);
