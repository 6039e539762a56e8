import { z } from 'zod';
import { onRange } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, name, nothing } from '../../fields.ts';
import { vpnAccess, vpnConfig, vpnType } from './entities.ts';

const listedConfig = vpnConfig.extend({
  Owner: z.object({ UserId: z.string(), Name: z.string(), Email: z.string() }),
  Suspended: z.boolean().describe('Its owner no longer has the permission that it needs'),
  Connection: z
    .object({ From: z.string(), Since: epochMs, BytesIn: z.number(), BytesOut: z.number() })
    .optional()
    .describe('While it is connected. `BytesIn` went into the range'),
});
export type ListedVpnConfig = z.infer<typeof listedConfig>;

export const listVpnConfigs = get('lab/vpn', {
  summary: "The caller's VPN configs, or with Editing permission everyone's, and which are connected",
  access: onRange('canAccess'),
  input: z.object({ vpcId: id }),
  output: z.object({
    VPNConfigs: z.array(listedConfig),
    Server: z
      .object({ Host: z.string(), Port: z.number() })
      .optional()
      .describe('UDP. From the first config on'),
    Unavailable: z.string().optional().describe('Why nobody can connect now'),
  }),
});

export const createVpnConfig = post('lab/vpn/new', {
  summary: 'Make a VPN config for the caller. An Admin one needs Editing permission',
  access: onRange('canAccess'),
  input: z.object({
    vpcId: id,
    custName: name('VPN config must have a name'),
    certType: vpnType,
    certAccess: vpnAccess,
  }),
  output: z.object({ UUID: z.string() }),
});

const oneConfig = z.object({ vpcId: id, UUID: id });

export const downloadVpnConfig = post('lab/vpn/download', {
  summary: "One of the caller's own configs, with its private key",
  access: onRange('canAccess'),
  input: oneConfig,
  output: z.object({ config: z.string().describe('The `.ovpn` file, in base64') }),
});

export const revokeVpnConfig = post('lab/vpn/revoke', {
  summary: "Revoke a config and drop its connection: one's own, or with Editing permission anyone's",
  access: onRange('canAccess'),
  input: oneConfig,
  output: nothing,
});
