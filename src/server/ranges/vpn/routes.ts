import * as api from '../../../contract/ranges/vpn/endpoints.ts';
import type { listVpnConfigs } from '../../../contract/ranges/vpn/endpoints.ts';
import type { VpnSession } from '../../../contract/ranges/vpn/spec.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { adminBoxOn, systemsOf } from '../model/systems.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { createConfig, downloadConfig, revokeConfig } from './configs.ts';
import { configsOf, presentConfig, vpnOf } from './queries.ts';
import { recheckOwners, vpnUpkeep } from './upkeep.ts';

const ADMIN_BOX_OFF = 'The Admin Box is off. The VPN is back when it is started';
const NO_ANSWER = "The range's host does not answer";
const FAILED = "The VPN server did not start. The range's editors can see why";

const presentSession = ({ from, since, bytesReceived, bytesSent }: VpnSession) => ({
  From: from,
  Since: Date.parse(since),
  BytesIn: bytesReceived,
  BytesOut: bytesSent,
});

const listConfigs: Handler<typeof listVpnConfigs> = async (services, { actor, range, abilities }) => {
  const { db, providers } = services;
  const service = providers.get(range.host)?.vpn;
  if (!service) return { VPNConfigs: [], Unavailable: "This range's host is not set up" };
  const on = adminBoxOn(await systemsOf(db, range.id));
  const vpn = await vpnOf(db, range.id);
  if (!vpn) return { VPNConfigs: [], Unavailable: on ? undefined : ADMIN_BOX_OFF };

  const [configs, Host, sessions] = await Promise.all([
    configsOf(services, range),
    service.hostOf(range.id).catch(() => undefined),
    on ? service.sessions(range.id).catch(() => undefined) : [],
  ]);
  const failure = vpn.failure && configs.some(({ allowed }) => allowed) ? vpn.failure : undefined;
  const problems = [
    !on && ADMIN_BOX_OFF,
    !sessions && NO_ANSWER,
    failure && (abilities.canEdit ? failure : FAILED),
  ];

  return {
    VPNConfigs: configs
      .filter(({ ownerId }) => abilities.canEdit || ownerId === actor.userId)
      .map((config) => {
        const session = sessions?.find(({ clientId }) => clientId === config.id);
        return {
          ...presentConfig(range, config),
          Owner: { UserId: config.ownerId, Name: config.ownerName, Email: config.email },
          Suspended: !config.allowed,
          Connection: session && presentSession(session),
        };
      }),
    Server: Host === undefined ? undefined : { Host, Port: vpn.port },
    Unavailable: problems.find(Boolean) || undefined,
  };
};

export const vpn: Feature<RangeServices> = {
  routes: [
    handle(api.listVpnConfigs, listConfigs),
    handle(api.createVpnConfig, createConfig),
    handle(api.downloadVpnConfig, downloadConfig),
    handle(api.revokeVpnConfig, revokeConfig),
  ],
  jobs: [vpnUpkeep],
  onAccessChange: recheckOwners,
};
