import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { contains, firstUsableAddress, normalCidr } from '../../../contract/ranges/network/addresses.ts';
import {
  ADMIN_SUBNET_NAME,
  adminSubnetOf,
  DEFAULT_RANGE_CIDR,
} from '../../../contract/ranges/network/layout.ts';
import { defaultInbound, defaultOutbound } from '../../../contract/ranges/network/rules.ts';
import {
  attackerInterfaceProblem,
  launchSubnetProblems,
  rangeCidrProblem,
} from '../../../contract/ranges/network/validation.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';

interface BlankRange {
  Cidr?: string;
  Subnets?: { name: string; cidr: string; admin: boolean }[];
  AttackerInterface?: string;
}

function checkedSubnets(cidr: string, given: NonNullable<BlankRange['Subnets']>) {
  const admins = given.filter(({ admin }) => admin);
  if (admins.length > 1) throw ApiError.onField('Subnets', 'Range can have only one admin subnet');
  const added =
    admins.length === 0 ? [{ name: ADMIN_SUBNET_NAME, cidr: adminSubnetOf(cidr), admin: true }] : [];
  const subnets = [...added, ...given];

  const { each, list } = launchSubnetProblems(cidr, subnets);
  const byField = each
    .slice(added.length)
    .map((problem, index) => [`Subnets.${index}.cidr`, problem] as const);
  rejectProblems({ ...Object.fromEntries(byField), Subnets: list });
  return subnets.map((subnet) => ({ ...subnet, cidr: normalCidr(subnet.cidr) }));
}

export function blankBlueprint({
  Cidr = DEFAULT_RANGE_CIDR,
  Subnets = [],
  AttackerInterface,
}: BlankRange): Blueprint {
  rejectProblems({ Cidr: rangeCidrProblem(Cidr) });
  const cidr = normalCidr(Cidr);
  const subnets = checkedSubnets(cidr, Subnets);

  const attackerInterface =
    AttackerInterface || firstUsableAddress(subnets.find(({ admin }) => !admin)?.cidr ?? cidr);
  const cidrs = subnets.map((subnet) => subnet.cidr);
  rejectProblems({ AttackerInterface: attackerInterfaceProblem(attackerInterface, cidrs) });

  return {
    cidr,
    attackerInterface,
    subnets: subnets.map((subnet) => ({
      ...subnet,
      inbound: defaultInbound(cidr, contains(subnet.cidr, attackerInterface)),
      outbound: defaultOutbound(cidr),
    })),
    systems: [],
  };
}
