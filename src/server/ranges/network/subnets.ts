import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { isCidr, normalCidr } from '../../../contract/ranges/network/addresses.ts';
import { NO_SUBNET_NAME, type saveSubnet as endpoint } from '../../../contract/ranges/network/endpoints.ts';
import { ALL_PORTS } from '../../../contract/ranges/network/ports.ts';
import {
  legacyNetworkProblem,
  subnetDeletionProblem,
} from '../../../contract/ranges/network/restrictions.ts';
import {
  defaultInbound,
  defaultOutbound,
  type FirewallRule,
  hasPorts,
} from '../../../contract/ranges/network/rules.ts';
import { subnetCidrProblem } from '../../../contract/ranges/network/validation.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { changeRange, type RangeChange, refuse, wantRange } from '../model/intent.ts';
import { subnetsOf, takenAddresses } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';

type SubnetCall = Call<typeof endpoint>;
type Wanted = SubnetCall['input']['Subnet'];
type Subnet = Awaited<ReturnType<typeof subnetsOf>>[number];

/** Rules are stored as they are enforced: with no host bits, and with ports only where they count. */
const stored = (rules: FirewallRule[]) =>
  JSON.stringify(
    rules.map((rule) => ({ ...rule, ...(!hasPorts(rule) && ALL_PORTS), ipRange: normalCidr(rule.ipRange) })),
  );

function subnetNamed(subnets: Subnet[], id: string) {
  const subnet = subnets.find((each) => each.id === id);
  if (!subnet) throw new ApiError('not_found', 'This range has no such subnet');
  return subnet;
}

async function create({ tx, range }: RangeChange, others: Subnet[], wanted: Wanted) {
  const { Name = '', CidrBlock = '' } = wanted;
  const taken = others.map(({ cidr }) => cidr);
  rejectProblems({
    'Subnet.Name': Name ? undefined : NO_SUBNET_NAME,
    'Subnet.CidrBlock': subnetCidrProblem(CidrBlock, range.cidr, taken),
  });
  if (others.length >= MAX_SUBNETS) throw new ApiError('conflict', TOO_MANY_SUBNETS);

  return tx
    .insertInto('subnets')
    .values({
      id: newId('subnet'),
      rangeId: range.id,
      name: Name,
      description: wanted.Description,
      cidr: normalCidr(CidrBlock),
      admin: false,
      inbound: stored(wanted.Inbound ?? defaultInbound(range.cidr, false)),
      outbound: stored(wanted.Outbound ?? defaultOutbound(range.cidr)),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

async function update({ tx }: RangeChange, subnet: Subnet, wanted: Wanted) {
  const { CidrBlock = subnet.cidr, Version = subnet.version, Inbound, Outbound } = wanted;
  if (!isCidr(CidrBlock) || normalCidr(CidrBlock) !== subnet.cidr)
    throw ApiError.onField('Subnet.CidrBlock', 'The CIDR cannot be changed after creation');
  if (Version !== subnet.version)
    throw new ApiError('conflict', 'Someone else has saved this subnet since you opened it');

  return tx
    .updateTable('subnets')
    .set({
      name: wanted.Name,
      description: wanted.Description,
      inbound: Inbound && stored(Inbound),
      outbound: Outbound && stored(Outbound),
      version: subnet.version + 1,
    })
    .where('id', '=', subnet.id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** The admin subnet always holds the Admin Box, so it needs no rule of its own. */
async function remove({ tx, range, systems }: RangeChange, subnet: Subnet) {
  refuse(subnetDeletionProblem(subnet.cidr, takenAddresses(range, systems)), 'conflict');
  await tx.deleteFrom('subnets').where('id', '=', subnet.id).execute();
  return subnet;
}

async function apply(change: RangeChange, { SubnetId, Subnet, Delete }: SubnetCall['input']) {
  const subnets = await subnetsOf(change.tx, change.range.id);
  if (!SubnetId) return create(change, subnets, Subnet);
  const subnet = subnetNamed(subnets, SubnetId);
  return Delete ? remove(change, subnet) : update(change, subnet, Subnet);
}

async function titleOf({ db }: RangeServices, { VpcId, SubnetId, Subnet, Delete }: SubnetCall['input']) {
  if (!SubnetId) return `Add the subnet ${Subnet.Name}`;
  const { name } = subnetNamed(await subnetsOf(db, VpcId), SubnetId);
  return `${Delete ? 'Delete' : 'Change'} the subnet ${name}`;
}

export async function saveSubnet(services: RangeServices, { actor, range, input }: SubnetCall) {
  refuse(legacyNetworkProblem(range.locked));
  if (input.Delete && !input.SubnetId) throw ApiError.onField('SubnetId', 'You need to choose a subnet');

  const saved = { SubnetId: '', Version: 0 };
  const request = { rangeId: range.id, userId: actor.userId, title: await titleOf(services, input) };
  const started = await changeRange(services, request, async (change) => {
    ({ id: saved.SubnetId, version: saved.Version } = await apply(change, input));
    await wantRange(change, range.id);
  });
  return { ...started, ...saved };
}
