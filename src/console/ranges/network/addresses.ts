import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { systemAddressProblem } from '../../../contract/ranges/network/validation.ts';

/** Every address that is in use in a range. */
export const addressesIn = ({ AttackerInterface, Systems }: Range) =>
  new Set([
    AttackerInterface,
    ...Systems.flatMap((system) => system.NetworkInterfaces.map((each) => each.IpAddress)),
  ]);

/** Checks the values of `AddressFields`. */
export function addressProblem(range: Range, values: { SubnetId: string; IpAddress: string }) {
  const address = values.IpAddress.trim();
  const cidr = range.Subnets.find(({ Id }) => Id === values.SubnetId)?.CidrBlock;
  return address && cidr && systemAddressProblem(address, cidr, addressesIn(range));
}
