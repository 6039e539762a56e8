import { z } from 'zod';
import { onSystem } from '../access.ts';
import { get } from '../endpoint.ts';
import { systemIdentity } from '../ranges/systems/endpoints.ts';

const PORT_MESSAGE = 'Port must be a number from 1 to 65535';

export const tcpPort = z.coerce
  .number<number | string>(PORT_MESSAGE)
  .int(PORT_MESSAGE)
  .min(1, PORT_MESSAGE)
  .max(65_535, PORT_MESSAGE);

/** Text frames. Bytes travel as binary frames, and the caller too sends `end` when it has no more. */
const notice = z.discriminatedUnion('type', [
  z.object({ type: z.literal('end') }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

export const openTunnel = get('lab/systems/tunnel', {
  summary: "A WebSocket that carries one TCP connection to a system's port",
  access: onSystem('canAccess'),
  input: systemIdentity.extend({ Port: tcpPort }),
  output: notice,
});

export const openSshTunnel = get('lab/systems/ssh', {
  summary: "A WebSocket that carries SSH. It asks for no key, and gives the console's user",
  access: onSystem('canAccess'),
  input: systemIdentity,
  output: notice,
});
