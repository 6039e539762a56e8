// What a range has one of. EC2 cannot make these idempotently, so a crash may leave a spare, which is removed.
import * as aws from '@aws-sdk/client-ec2';
import { versionOf } from '../../engine/desired.ts';
import type { NetworkSpec } from '../../engine/provider.ts';
import { remove } from './removal.ts';
import { addresses, dhcpOptions, gateways, type Kind, type Resource, subnets, vpcs } from './resources.ts';
import { create, findOrCreate, note, type Site } from './site.ts';
import { ownedBy, taggedAs, tagOf } from './tags.ts';

async function theOne<T>(
  { ec2, owner }: Site,
  kind: Kind<T>,
  inUse: (resource: Resource<T>) => boolean,
  make: () => Promise<unknown>,
) {
  const found = await kind.list(ec2, ownedBy(owner));
  return found.find(inUse) ?? found[0] ?? create(ec2, kind, owner, make);
}

export async function removeSpares({ ec2, owner }: Site, keptIds: string[]) {
  for (const kind of [addresses, gateways, vpcs, dhcpOptions] as Kind[]) {
    const spares = (await kind.list(ec2, ownedBy(owner))).filter(({ id }) => !keptIds.includes(id));
    await remove(ec2, kind, ownedBy(owner), spares);
  }
}

export async function ensureVpc(site: Site, cidr: string) {
  const { ec2, owner } = site;
  const [subnet] = await subnets.list(ec2, ownedBy(owner));
  const vpc = await theOne(
    site,
    vpcs,
    (each) => (subnet ? each.id === subnet.VpcId : tagOf(each, 'chosen') !== undefined),
    () => {
      site.log(`Creating a VPC for ${cidr}`);
      return ec2.send(
        new aws.CreateVpcCommand({ CidrBlock: cidr, TagSpecifications: [taggedAs('vpc', owner)] }),
      );
    },
  );
  // A first subnet would say which it is, but is itself not listed at once.
  if (!tagOf(vpc, 'chosen')) await note(site, vpcs, vpc, { chosen: 'yes' });
  return vpc;
}

/** Amazon's resolver looks up any outside name, and no security group or route closes it. Only this switch does. */
export async function ensureResolver(site: Site, vpc: Resource<aws.Vpc>, { egress }: NetworkSpec) {
  if (!tagOf(vpc, 'resolver')) {
    // It is on in a new VPC.
    if (egress) return;
    await note(site, vpcs, vpc, { resolver: 'switched' });
  }
  const EnableDnsSupport = { Value: egress !== null };
  await site.ec2.send(new aws.ModifyVpcAttributeCommand({ VpcId: vpc.id, EnableDnsSupport }));
}

export async function ensureGateway(site: Site, VpcId: string) {
  const { ec2, owner } = site;
  const attached = ({ Attachments = [] }: aws.InternetGateway) =>
    Attachments.some((each) => each.VpcId === VpcId);
  const gateway = await theOne(site, gateways, attached, () =>
    ec2.send(
      new aws.CreateInternetGatewayCommand({ TagSpecifications: [taggedAs('internet-gateway', owner)] }),
    ),
  );
  if (attached(gateway)) return gateway.id;

  const attach = new aws.AttachInternetGatewayCommand({ InternetGatewayId: gateway.id, VpcId });
  await ec2.sendUnless(/^Resource\.AlreadyAssociated$/, attach);
  const { id } = await ec2.until('the internet gateway to attach', async () =>
    (await gateways.list(ec2, ownedBy(owner))).find(attached),
  );
  return id;
}

/** An Elastic IP, since VPN clients keep the address in their files and any other kind is lost at a stop. */
export async function ensurePublicAddress(site: Site, NetworkInterfaceId: string) {
  const { ec2, owner } = site;
  const associated = (address: aws.Address) => address.NetworkInterfaceId === NetworkInterfaceId;
  const address = await theOne(site, addresses, associated, () =>
    ec2.send(
      new aws.AllocateAddressCommand({ Domain: 'vpc', TagSpecifications: [taggedAs('elastic-ip', owner)] }),
    ),
  );
  if (associated(address)) return address.id;

  const associate = new aws.AssociateAddressCommand({ AllocationId: address.id, NetworkInterfaceId });
  await ec2.outlasting(/^Gateway\.NotAttached$/, ec2.pace.settleMs, () =>
    ec2.sendUnless(/^Resource\.AlreadyAssociated$/, associate),
  );
  const { id } = await ec2.until('the Elastic IP to be associated', async () =>
    (await addresses.list(ec2, ownedBy(owner))).find(associated),
  );
  return id;
}

/** A set cannot be changed, so new settings are a new set. */
export async function ensureDhcpOptions({ ec2, owner }: Site, vpc: Resource<aws.Vpc>, network: NetworkSpec) {
  const { domain, dnsServers, adminBox } = network;
  const DhcpConfigurations = [
    { Key: 'domain-name-servers', Values: dnsServers.length > 0 ? dnsServers : [adminBox.address] },
    ...(domain ? [{ Key: 'domain-name', Values: [domain] }] : []),
  ];
  const set = { ...owner, role: versionOf(DhcpConfigurations) };
  const { id } = await findOrCreate(ec2, dhcpOptions, set, () =>
    ec2.send(
      new aws.CreateDhcpOptionsCommand({
        DhcpConfigurations,
        TagSpecifications: [taggedAs('dhcp-options', set)],
      }),
    ),
  );
  if (vpc.DhcpOptionsId !== id)
    await ec2.send(new aws.AssociateDhcpOptionsCommand({ VpcId: vpc.id, DhcpOptionsId: id }));
  return id;
}
