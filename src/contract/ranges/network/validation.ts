import type { Problem } from '../../fields.ts';
import {
  contains,
  isAddress,
  isCidr,
  isReserved,
  overlaps,
  prefixOf,
  PRIVATE_BLOCKS,
  UNUSABLE_BLOCKS,
} from './addresses.ts';

const INVALID_ADDRESS = 'Enter a valid IP address';
const RESERVED_ADDRESS = 'The first 4 and last IP in a subnet are reserved and cannot be used.';
export const ADDRESS_IN_USE = "IP is already in use by another system's network interface";
export const RANGE_CIDR_HINT = 'Enter a CIDR range from /16 to /27';

const hasPrefix = (cidr: string, shortest: number, longest: number) =>
  isCidr(cidr) && prefixOf(cidr) >= shortest && prefixOf(cidr) <= longest;

export function rangeCidrProblem(cidr: string): Problem {
  if (!hasPrefix(cidr, 16, 27)) return 'Range Network CIDR is not valid';
  const block = UNUSABLE_BLOCKS.find((unusable) => overlaps(unusable, cidr));
  return block && `Range Network CIDR is not valid: ${block} is reserved`;
}

/** Public address space is allowed, but deserves a word. */
export const rangeCidrWarning = (cidr: string): Problem =>
  rangeCidrProblem(cidr) || PRIVATE_BLOCKS.some((block) => contains(block, cidr))
    ? undefined
    : 'This is public address space. The range will not reach the real hosts that have these addresses.';

export function subnetCidrProblem(cidr: string, rangeCidr: string, others: readonly string[]): Problem {
  if (!isCidr(cidr)) return 'Enter a valid CIDR range';
  if (!hasPrefix(cidr, 16, 28)) return 'CIDR range must be /16 to /28';
  if (!contains(rangeCidr, cidr)) return 'CIDR range must be in VPC';
  if (others.some((other) => isCidr(other) && overlaps(other, cidr))) {
    return 'CIDR range overlaps with an existing subnet';
  }
  return undefined;
}

/** Checks the subnets of a new range together: a problem for each, and one for the list. */
export function launchSubnetProblems(
  rangeCidr: string,
  subnets: readonly { cidr: string; admin?: boolean }[],
) {
  const each = subnets.map(({ cidr }, index): Problem => {
    if (!hasPrefix(cidr, 16, 28)) return 'Enter a valid CIDR range from /16 to /28';
    const earlier = subnets.slice(0, index).map((subnet) => subnet.cidr);
    return subnetCidrProblem(cidr, rangeCidr, earlier);
  });
  let list: Problem;
  if (subnets.every((subnet) => subnet.admin)) list = 'Range must have at least 1 subnet';
  else if (each.some(Boolean)) list = 'Subnet CIDRs are not valid';
  return { each, list };
}

export function attackerInterfaceProblem(address: string, subnetCidrs: readonly string[]): Problem {
  if (!isAddress(address)) return INVALID_ADDRESS;
  const subnet = subnetCidrs.find((cidr) => contains(cidr, address));
  if (!subnet) return 'Interface IP must be in a subnet';
  return isReserved(subnet, address) ? RESERVED_ADDRESS : undefined;
}

export function systemAddressProblem(
  address: string,
  subnetCidr: string,
  taken: ReadonlySet<string>,
): Problem {
  if (!isAddress(address)) return INVALID_ADDRESS;
  if (!contains(subnetCidr, address)) return 'System IP must be in the chosen subnet';
  if (isReserved(subnetCidr, address)) return RESERVED_ADDRESS;
  return taken.has(address) ? ADDRESS_IN_USE : undefined;
}

const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/i;

export const isHostname = (text: string) => LABEL.test(text);

/** Leaves room for a 63-character hostname in front. */
export const isDomain = (text: string) => text.length <= 189 && text.split('.').every(isHostname);

export function hostnameProblem(hostname: string): Problem {
  if (!isHostname(hostname)) {
    return 'Hostname must be 1 to 63 letters, digits or hyphens, and cannot start or end with a hyphen';
  }
  // Resolvers read `42` as an address, and never ask DNS about `localhost`.
  if (/^(\d+|localhost)$/i.test(hostname))
    return `Other systems could not look up the hostname "${hostname}"`;
  return undefined;
}

/** A hostname made from a system's name, numbered if the plain one is taken. */
export function suggestHostname(systemName: string, taken: ReadonlySet<string>) {
  const slug = systemName
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .toLowerCase()
    .replaceAll(/[^a-z\d]+/g, '-')
    .slice(0, 50)
    .replaceAll(/^-|-$/g, '');
  const stem = hostnameProblem(slug) ? 'system' : slug;
  let hostname = stem;
  for (let number = 2; taken.has(hostname); number += 1) hostname = `${stem}-${number}`;
  return hostname;
}

export function introDomainProblem(domain: string): Problem {
  const [first = '', ...rest] = domain.split('.');
  const fits =
    isDomain(domain) &&
    first.length >= 3 &&
    rest.length > 0 &&
    rest.every((label) => /^[a-z]{2,}$/i.test(label));
  return fits ? undefined : 'Please ensure your DNS name adheres to the format described above';
}
