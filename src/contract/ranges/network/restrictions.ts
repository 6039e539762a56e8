// Why a change to a range's network is not allowed. Each is the server's refusal and a disabled control's tooltip.
import type { Problem } from '../../fields.ts';
import { contains } from './addresses.ts';

export const legacyNetworkProblem = (legacy: boolean): Problem =>
  legacy ? 'Editing the network of a legacy range is not allowed' : undefined;

/** `addresses` are all that are in use in the range, the attacker VPN's included. */
export function subnetDeletionProblem(cidr: string, addresses: Iterable<string>): Problem {
  const inside = [...addresses].filter((address) => contains(cidr, address));
  if (inside.length === 0) return undefined;
  const shown = [...inside.slice(0, 3), ...(inside.length > 3 ? ['…'] : [])].join(', ');
  return `A subnet that has network interfaces cannot be deleted. In use: ${shown}`;
}
