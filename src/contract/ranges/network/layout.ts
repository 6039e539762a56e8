import { addressAt, overlaps, prefixOf, sizeOf } from './addresses.ts';

export const DEFAULT_RANGE_CIDR = '10.10.0.0/16';
export const ADMIN_SUBNET_NAME = 'Admin';

/** The /28 at the top of the range. */
export const adminSubnetOf = (rangeCidr: string) => `${addressAt(rangeCidr, -16)}/28`;

/** The lowest free block: a /24, or half the range when the range is a /24 or smaller. */
export function suggestSubnet(rangeCidr: string, taken: readonly string[]) {
  const widest = Math.min(28, Math.max(24, prefixOf(rangeCidr) + 1));
  for (let prefix = widest; prefix <= 28; prefix += 1) {
    for (let offset = 0; offset < sizeOf(rangeCidr); offset += 2 ** (32 - prefix)) {
      const candidate = `${addressAt(rangeCidr, offset)}/${prefix}`;
      if (!taken.some((other) => overlaps(other, candidate))) return candidate;
    }
  }
  return undefined;
}

export interface VpnPools {
  admin: string;
  attacker: string;
}

/** The addresses of VPN clients. They never overlap the range. */
export function vpnPoolsOf(rangeCidr: string): VpnPools {
  return /^(172|192)\./.test(rangeCidr)
    ? { admin: '10.254.254.0/24', attacker: '10.254.253.0/24' }
    : { admin: '172.19.254.0/24', attacker: '172.19.253.0/24' };
}
