import { readFileSync } from 'node:fs';
import type { RangePlace } from '../layout.ts';
import { inNetwork } from '../linux/namespaces.ts';

const RESOLVED = 0x2;

/** Whether an address that the router has just been trying answered ARP, as even a firewalled system does. */
export function isOnNetwork(range: RangePlace, address: string) {
  const table = inNetwork(range.namespace, () => readFileSync('/proc/thread-self/net/arp', 'latin1'));
  return table
    .split('\n')
    .map((line) => line.split(/\s+/))
    .some(([neighbour, _type, flags]) => neighbour === address && (Number(flags) & RESOLVED) !== 0);
}
