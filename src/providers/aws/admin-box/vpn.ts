import type { Duplex } from 'node:stream';
import { gatewayOf, prefixOf } from '../../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../../contract/ranges/network/layout.ts';
import { type Ask, dropAllBut, sessionsOn } from '../../../contract/ranges/vpn/management.ts';
import { clientFileOf, serverConfigOf } from '../../../contract/ranges/vpn/openvpn.ts';
import type { VpnSpec } from '../../../contract/ranges/vpn/spec.ts';
import type { VpnService, Work } from '../../../engine/provider.ts';
import { talkToOpenVpn } from '../../../os/openvpn-socket.ts';
import { VPN_PORT } from '../firewall.ts';
import { type Instance, isUp } from '../instances.ts';
import { addresses, instances } from '../resources.ts';
import { note, type Site } from '../site.ts';
import { ownedBy, tagOf } from '../tags.ts';
import { AdminBoxOffError, connectToAdminBox, findAdminBox, runOnAdminBox } from './access.ts';

const PLACE = {
  listen: '0.0.0.0',
  device: 'tun0',
  jail: '/run/tiltyard-vpn/jail',
  socket: '/run/tiltyard-vpn/management.sock',
};

class NotServingError extends Error {}

async function manage<T>(site: Site, talk: (ask: Ask) => Promise<T>) {
  const client = await connectToAdminBox(site);
  try {
    const stream = await new Promise<Duplex>((resolve, reject) =>
      client.openssh_forwardOutStreamLocal(PLACE.socket, (error, channel) =>
        error ? reject(new NotServingError('OpenVPN is not running')) : resolve(channel),
      ),
    );
    return await talkToOpenVpn(stream, talk);
  } finally {
    client.end();
  }
}

function variablesOf(vpn: VpnSpec) {
  const { device } = PLACE;
  const pools = Object.values(vpnPoolsOf(vpn.cidr));
  // A variable for each client, as Linux limits the length of any one.
  const clients = vpn.clients.map((client, index) => [
    `CLIENT_${index}`,
    `${client.id}:${Buffer.from(clientFileOf(client)).toString('base64')}`,
  ]);
  return {
    CONFIG: serverConfigOf(vpn, PLACE).trimEnd(),
    DEVICE: [
      `tuntap add dev ${device} mode tun`,
      `link set dev ${device} up`,
      ...pools.map((pool) => `address replace ${gatewayOf(pool)}/${prefixOf(pool)} dev ${device}`),
    ].join('\n'),
    ...Object.fromEntries(clients),
  };
}

async function stopServing(site: Site, box: Instance) {
  // The box may be on its way down, which ends the VPN just as well.
  await runOnAdminBox(site, 'vpn.sh', { CONFIG: '' }).catch((error: unknown) => {
    if (!(error instanceof AdminBoxOffError)) throw error;
  });
  await note(site, instances, box, { vpn: '' });
}

async function serve(site: Site, box: Instance, vpn: VpnSpec) {
  const kept = vpn.clients.map(({ id }) => id);
  try {
    await runOnAdminBox(site, 'vpn.sh', variablesOf(vpn));
    await manage(site, (ask) => dropAllBut(ask, kept, 'HALT'));
    await note(site, instances, box, { vpn: vpn.version });
  } catch (error) {
    await stopServing(site, box).catch(() => {});
    throw error;
  }
}

/** `onLost` is told when a VPN that should be there is not, as after a reboot that EC2 does not show. */
export const createVpnService = (
  siteOf: (rangeId: string, work?: Work) => Site,
  onLost: (rangeId: string) => void,
): VpnService => ({
  // Each range has an address to itself.
  choosePort: async () => VPN_PORT,

  async hostOf(rangeId) {
    const { ec2, owner } = siteOf(rangeId);
    const address = (await addresses.list(ec2, ownedBy(owner))).find((each) => each.AssociationId);
    if (!address?.PublicIp) throw new Error('The range has no public address yet');
    return address.PublicIp;
  },

  async ensure(rangeId, vpn, work) {
    const site = siteOf(rangeId, work);
    const box = await findAdminBox(site);
    if (vpn && !box) throw new AdminBoxOffError('The Admin Box is off');
    if (box) await (vpn ? serve(site, box, vpn) : stopServing(site, box));
  },

  async sessions(rangeId) {
    const site = siteOf(rangeId);
    const box = await findAdminBox(site);
    if (!box || !isUp(box) || !tagOf(box, 'vpn')) return [];
    return manage(site, sessionsOn).catch(async (error: unknown) => {
      if (!(error instanceof NotServingError)) throw error;
      await note(site, instances, box, { vpn: '' });
      onLost(rangeId);
      return [];
    });
  },
});
