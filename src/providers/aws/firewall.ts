// A subnet's rules become a security group, which every interface in the subnet carries.
import * as aws from '@aws-sdk/client-ec2';
import { normalCidr } from '../../contract/ranges/network/addresses.ts';
import { ALL_PROTOCOLS, ANYWHERE, type FirewallRule, hasPorts } from '../../contract/ranges/network/rules.ts';
import type { NetworkSpec } from '../../engine/provider.ts';
import { groups } from './resources.ts';
import { findOrCreate, type Site } from './site.ts';
import { nameOf, ownedBy, type Owner, taggedAs } from './tags.ts';

type Rule = Omit<FirewallRule, 'description'>;
type Rules = Record<'inbound' | 'outbound', Rule[]>;

export const SSH_PORT = 22;
export const VPN_PORT = 1194;
const DNS_PORT = 53;

const everything = (ipRange: string): Rule => ({ protocol: ALL_PROTOCOLS, fromPort: 0, toPort: 0, ipRange });
const port = (protocol: 'tcp' | 'udp', number: number, ipRange: string): Rule => ({
  protocol,
  fromPort: number,
  toPort: number,
  ipRange,
});

/** Whatever a subnet's own rules say, the admin box reaches its systems and they reach its DNS. */
export function subnetRules({ adminBox }: NetworkSpec, { inbound, outbound }: Rules): Rules {
  const box = `${adminBox.address}/32`;
  return {
    inbound: [...inbound, everything(box)],
    outbound: [...outbound, port('udp', DNS_PORT, box), port('tcp', DNS_PORT, box)],
  };
}

/** It passes on the range's traffic, so it takes all of that in. Its own ruleset decides the rest. */
export const adminBoxRules = ({ cidr }: NetworkSpec): Rules => ({
  inbound: [everything(cidr), port('tcp', SSH_PORT, ANYWHERE), port('udp', VPN_PORT, ANYWHERE)],
  outbound: [everything(ANYWHERE)],
});

function permissionOf(rule: Rule): aws.IpPermission {
  const everyIcmpType = rule.protocol === 'icmp' ? { FromPort: -1, ToPort: -1 } : {};
  return {
    IpProtocol: rule.protocol,
    ...(hasPorts(rule) ? { FromPort: rule.fromPort, ToPort: rule.toPort } : everyIcmpType),
    IpRanges: [{ CidrIp: normalCidr(rule.ipRange) }],
  };
}

/** One entry for each address block, under a key that equal rules share: EC2 merges them, and refuses a repeat. */
function byKey(permissions: aws.IpPermission[]) {
  const entries = permissions.flatMap(({ IpProtocol, FromPort, ToPort, IpRanges = [] }) => {
    const ports = IpProtocol === ALL_PROTOCOLS ? {} : { FromPort, ToPort };
    return IpRanges.map(({ CidrIp }): aws.IpPermission => ({ IpProtocol, ...ports, IpRanges: [{ CidrIp }] }));
  });
  return new Map(entries.map((entry) => [JSON.stringify(entry), entry]));
}

const without = (all: Map<string, aws.IpPermission>, others: Map<string, aws.IpPermission>) =>
  [...all].flatMap(([key, entry]) => (others.has(key) ? [] : [entry]));

const DONE_ALREADY = /^InvalidPermission\.(Duplicate|NotFound)$/;

/** Takes one step towards the rules, and says whether they held already. It closes before it opens. */
async function mend({ ec2 }: Site, group: aws.SecurityGroup, direction: keyof Rules, rules: Rules) {
  const inbound = direction === 'inbound';
  const present = byKey((inbound ? group.IpPermissions : group.IpPermissionsEgress) ?? []);
  const wanted = byKey(rules[direction].map(permissionOf));
  const revoke = { GroupId: group.GroupId, IpPermissions: without(present, wanted) };
  const grant = { GroupId: group.GroupId, IpPermissions: without(wanted, present) };

  if (revoke.IpPermissions.length > 0) {
    await (inbound
      ? ec2.sendUnless(DONE_ALREADY, new aws.RevokeSecurityGroupIngressCommand(revoke))
      : ec2.sendUnless(DONE_ALREADY, new aws.RevokeSecurityGroupEgressCommand(revoke)));
  }
  if (grant.IpPermissions.length > 0) {
    await (inbound
      ? ec2.sendUnless(DONE_ALREADY, new aws.AuthorizeSecurityGroupIngressCommand(grant))
      : ec2.sendUnless(DONE_ALREADY, new aws.AuthorizeSecurityGroupEgressCommand(grant)));
  }
  return revoke.IpPermissions.length + grant.IpPermissions.length === 0;
}

export async function ensureGroup(site: Site, VpcId: string, owner: Owner, rules: Rules) {
  const { ec2 } = site;
  const holds = async (group: aws.SecurityGroup | undefined) =>
    group !== undefined &&
    [await mend(site, group, 'inbound', rules), await mend(site, group, 'outbound', rules)].every(Boolean);

  const group = await findOrCreate(ec2, groups, owner, () =>
    ec2.send(
      new aws.CreateSecurityGroupCommand({
        VpcId,
        GroupName: nameOf(owner),
        Description: 'Kept by Tiltyard, which undoes changes made here',
        TagSpecifications: [taggedAs('security-group', owner)],
      }),
    ),
  );
  if (!(await holds(group)))
    await ec2.until(`the rules of ${group.id}`, async () =>
      holds((await groups.list(ec2, ownedBy(owner)))[0]),
    );
  return group.id;
}
