import { z } from 'zod';
import { epochMs, type Problem } from '../../fields.ts';

export const vpnAccess = z
  .enum(['user', 'admin'], 'Access must be user or admin')
  .describe('`user` is an Attacker config');

export const vpnType = z.enum(['WINDOWS', 'UNIX'], 'Type must be WINDOWS or UNIX');

export const vpnConfig = z.object({
  UUID: z.string(),
  CustName: z.string(),
  Access: vpnAccess,
  Type: vpnType,
  IpAddress: z.string().describe('Where systems reach its client. It is the same at every connection'),
  Created: epochMs,
});
export type VpnConfig = z.infer<typeof vpnConfig>;

export const vpnLimitProblem = (own: number, limit: number): Problem => {
  if (limit === 0) return 'Your organisation has turned VPN configs off';
  return own < limit ? undefined : `You have reached the limit of ${limit} for VPN configs in this range`;
};
