import { contains } from '../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../contract/ranges/network/layout.ts';
import { ANYWHERE } from '../../contract/ranges/network/rules.ts';
import type { NetworkSpec } from '../../engine/provider.ts';
import { ensureAdminBox, ensureAdminInterface } from './admin-box/box.ts';
import { ensureKeyPair } from './instances.ts';
import { vpcs } from './resources.ts';
import { ensureRouteTable } from './routes.ts';
import { note, type Site } from './site.ts';
import { ensureSubnets } from './subnets.ts';
import { tagOf } from './tags.ts';
import {
  ensureDhcpOptions,
  ensureGateway,
  ensurePublicAddress,
  ensureResolver,
  ensureVpc,
  removeSpares,
} from './vpc.ts';

export async function ensureNetwork(site: Site, network: NetworkSpec) {
  const vpc = await ensureVpc(site, network.cidr);
  // If this stops halfway, the network is neither the old one nor the new.
  if (tagOf(vpc, 'version')) await note(site, vpcs, vpc, { version: '' });

  const subnets = await ensureSubnets(site, vpc.id, network);
  const admin = subnets.find(({ cidr }) => contains(cidr, network.adminBox.address));
  if (!admin) throw new Error("The Admin Box's address is in none of the subnets");
  const GatewayId = await ensureGateway(site, vpc.id);
  const NetworkInterfaceId = await ensureAdminInterface(site, vpc.id, admin.id, network);
  const addressId = await ensurePublicAddress(site, NetworkInterfaceId);

  const viaAdminBox = (DestinationCidrBlock: string) => ({ DestinationCidrBlock, NetworkInterfaceId });
  await ensureRouteTable(site, vpc.id, {
    role: 'public',
    subnetIds: [admin.id],
    routes: [
      { DestinationCidrBlock: ANYWHERE, GatewayId },
      ...Object.values(vpnPoolsOf(network.cidr)).map(viaAdminBox),
    ],
  });
  await ensureRouteTable(site, vpc.id, {
    role: 'private',
    subnetIds: subnets.filter((subnet) => subnet !== admin).map(({ id }) => id),
    routes: [viaAdminBox(ANYWHERE)],
  });

  const dhcpId = await ensureDhcpOptions(site, vpc, network);
  await ensureKeyPair(site);
  await ensureAdminBox(site, NetworkInterfaceId, network);
  // This comes late, so that a new admin box fetches its packages while the range has no systems yet.
  await ensureResolver(site, vpc, network);
  await removeSpares(site, [vpc.id, GatewayId, addressId, dhcpId]);
  await note(site, vpcs, vpc, { version: network.version, power: network.adminBox.on ? 'on' : 'off' });
}
