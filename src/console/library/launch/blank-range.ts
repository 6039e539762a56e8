import { contains, firstUsableAddress, isCidr } from '../../../contract/ranges/network/addresses.ts';
import {
  ADMIN_SUBNET_NAME,
  adminSubnetOf,
  DEFAULT_RANGE_CIDR,
  suggestSubnet,
} from '../../../contract/ranges/network/layout.ts';
import {
  attackerInterfaceProblem,
  launchSubnetProblems,
  rangeCidrProblem,
} from '../../../contract/ranges/network/validation.ts';

interface SubnetRow {
  name: string;
  cidr: string;
  admin: boolean;
}

export const blankRange = {
  Name: '',
  Description: '',
  Cidr: DEFAULT_RANGE_CIDR,
  Subnets: [] as SubnetRow[],
  AttackerInterface: '',
  Host: '',
};
export type BlankRange = typeof blankRange;

export const trimmed = (values: BlankRange): BlankRange => ({
  ...values,
  Cidr: values.Cidr.trim(),
  Subnets: values.Subnets.map((subnet) => ({ ...subnet, cidr: subnet.cidr.trim() })),
  AttackerInterface: values.AttackerInterface.trim(),
});

const cidrsOf = (subnets: SubnetRow[]) => subnets.map((subnet) => subnet.cidr).filter(isCidr);
const ownSubnets = ({ Subnets }: BlankRange) => Subnets.filter((subnet) => !subnet.admin);

export function blankRangeProblems(values: BlankRange) {
  const Cidr = rangeCidrProblem(values.Cidr);
  if (Cidr) return { Cidr };
  const { each, list } = launchSubnetProblems(values.Cidr, values.Subnets);
  return {
    ...Object.fromEntries(each.map((problem, index) => [`Subnets.${index}.cidr`, problem])),
    Subnets: list,
    AttackerInterface: attackerInterfaceProblem(values.AttackerInterface, cidrsOf(values.Subnets)),
  };
}

export function nextSubnet({ Cidr, Subnets }: BlankRange): SubnetRow {
  let number = 1;
  while (Subnets.some(({ name }) => name === `Subnet ${number}`)) number += 1;
  return { name: `Subnet ${number}`, cidr: suggestSubnet(Cidr, cidrsOf(Subnets)) ?? '', admin: false };
}

/** The subnets to offer for a network. The user's own survive a step back, unless the network has moved away. */
export function subnetsFor(values: BlankRange) {
  const admin = { name: ADMIN_SUBNET_NAME, cidr: adminSubnetOf(values.Cidr), admin: true };
  const kept = ownSubnets(values).filter(({ cidr }) => !isCidr(cidr) || contains(values.Cidr, cidr));
  return [admin, ...(kept.length > 0 ? kept : [nextSubnet({ ...values, Subnets: [admin] })])];
}

/** The address already chosen while it still fits, otherwise the fifth of the first subnet. */
export function attackerInterfaceFor(values: BlankRange) {
  const cidrs = cidrsOf(ownSubnets(values));
  const stale = attackerInterfaceProblem(values.AttackerInterface, cidrs);
  return stale && cidrs[0] ? firstUsableAddress(cidrs[0]) : values.AttackerInterface;
}
