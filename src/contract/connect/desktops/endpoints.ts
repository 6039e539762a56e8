import { z } from 'zod';
import { onRange, onSystem } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id } from '../../fields.ts';
import { protocol } from '../../ranges/systems/credentials.ts';
import { systemIdentity } from '../../ranges/systems/endpoints.ts';

export const refusedPassword = (username: string) => `The system refused the password for ${username}`;

export const getDesktopTicket = post('lab/systems/desktop/ticket', {
  summary: "A ticket to a system's desktop. It works once, for this user and this system, within a minute",
  access: onSystem('canAccess'),
  audit: false,
  input: systemIdentity,
  output: z.object({
    Ticket: z.string(),
    Login: z
      .object({ Username: z.string(), Domain: z.string(), Password: z.string() })
      .optional()
      .describe('For RDP, where the client signs in. With VNC the server does'),
  }),
});
export type RdpLogin = NonNullable<z.infer<typeof getDesktopTicket.output>['Login']>;

export const openDesktop = get('lab/systems/desktop', {
  summary: 'A WebSocket to a desktop. Binary frames carry RFB with no password, or RDCleanPath and then RDP',
  access: onSystem('canAccess'),
  input: systemIdentity.extend({ Ticket: z.string().max(64) }),
  output: z.object({ type: z.literal('error'), code: z.string(), message: z.string() }),
});

const logon = z.object({
  InstanceId: z.string(),
  SystemName: z.string(),
  Id: z.string().describe('Of the cached entry'),
  Protocol: protocol,
  Username: z.string(),
  Domain: z.string(),
  Failure: z.string().optional().describe('Absent if it signed in'),
});
export type Logon = z.infer<typeof logon>;

export const NOTHING_TO_CACHE = 'No system in this range has cached credentials';

export const cacheCredentials = post('lab/cachecreds', {
  summary: 'Sign in to each system with each of its cached credentials. It answers when all have been tried',
  access: onRange('canView'),
  input: z.object({ VpcId: id }),
  output: z.object({ Logons: z.array(logon) }),
});
