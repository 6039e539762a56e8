import { Netmask } from 'netmask';
import { z } from 'zod';

// Netmask alone would also take `10.1`, `0x0a.0.0.1` and IPv6, so the strict patterns go first.
export const isAddress = (text: string) => z.regexes.ipv4.test(text);
export const isCidr = (text: string) => z.regexes.cidrv4.test(text);

export const isLoopback = (host: string) => /^(localhost|::1|127(\.\d+){3})$/.test(host);

export const prefixOf = (cidr: string) => new Netmask(cidr).bitmask;

/** Clears the host bits: `10.10.1.7/24` becomes `10.10.1.0/24`. */
export const normalCidr = (cidr: string) => `${new Netmask(cidr).base}/${prefixOf(cidr)}`;

export const sizeOf = (cidr: string) => 2 ** (32 - prefixOf(cidr));

/** Whether an address, or the whole of another block, lies inside a block. */
export const contains = (cidr: string, inner: string) =>
  (!isCidr(inner) || prefixOf(inner) >= prefixOf(cidr)) &&
  new Netmask(cidr).contains(new Netmask(inner).base);

export const overlaps = (a: string, b: string) => contains(a, b) || contains(b, a);

/** The address at an offset from the start of a block. A negative offset counts from its end. */
export function addressAt(cidr: string, offset: number) {
  const start = new Netmask(`${new Netmask(cidr).base}/32`);
  return start.next(offset < 0 ? sizeOf(cidr) + offset : offset).base;
}

export const gatewayOf = (cidr: string) => addressAt(cidr, 1);

/** As on AWS, so that a range can move between hosts: a subnet's first four addresses and its last. */
const RESERVED_OFFSETS = [0, 1, 2, 3, -1];
const FIRST_USABLE_OFFSET = 4;

export const isReserved = (cidr: string, address: string) =>
  RESERVED_OFFSETS.some((offset) => addressAt(cidr, offset) === address);

export const firstUsableAddress = (cidr: string) => addressAt(cidr, FIRST_USABLE_OFFSET);

export function firstFreeAddress(cidr: string, taken: ReadonlySet<string>) {
  for (let offset = FIRST_USABLE_OFFSET; offset < sizeOf(cidr) - 1; offset += 1) {
    const address = addressAt(cidr, offset);
    if (!taken.has(address)) return address;
  }
  return undefined;
}

export const PRIVATE_BLOCKS = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'];

/** Between a range's router and the internet. Taken from the block that is set aside for benchmarks. */
export const UPLINK_CIDR = '198.18.0.0/24';

/** Blocks that no range may use, because machines treat them specially or Tiltyard needs them. */
export const UNUSABLE_BLOCKS = ['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/3', UPLINK_CIDR];
