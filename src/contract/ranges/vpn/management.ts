// What is said on OpenVPN's management socket. The process faces hostile packets, so its answers are checked.
import { z } from 'zod';
import type { VpnSession } from './spec.ts';

/** Sends one command and gives the lines of its answer. `src/os/openvpn-socket.ts` makes one from a stream. */
export type Ask = (command: string) => Promise<string[]>;

const count = z.string().regex(/^\d+$/).transform(Number).pipe(z.int());

const clientRow = z.object({
  'Common Name': z.uuid(),
  'Real Address': z.string().regex(/^[\w.:[\]]{1,80}$/),
  'Bytes Received': count,
  'Bytes Sent': count,
  'Connected Since (time_t)': count.pipe(z.int().max(2 ** 40)),
  'Client ID': count,
});

/** Reads `status 3`, or a status file of that version. A handshake that has shown no certificate yet is left out. */
export function parseStatus(lines: string[]): (VpnSession & { connection: number })[] {
  const rows = lines.map((line) => line.trimEnd().split('\t'));
  const [, ...columns] = rows.find(([kind, of]) => kind === 'HEADER' && of === 'CLIENT_LIST') ?? [];
  return rows
    .filter(([kind]) => kind === 'CLIENT_LIST')
    .flatMap((cells) => {
      const row = clientRow.safeParse(Object.fromEntries(columns.map((name, at) => [name, cells[at]]))).data;
      if (!row) return [];
      return {
        clientId: row['Common Name'],
        connection: row['Client ID'],
        from: row['Real Address'].replace(/^udp[46]?:/, '').replace(/^([\d.]+|\[.*\]):\d+$/, '$1'),
        since: new Date(row['Connected Since (time_t)'] * 1000).toISOString(),
        bytesReceived: row['Bytes Received'],
        bytesSent: row['Bytes Sent'],
      };
    });
}

export const sessionsOn = async (ask: Ask) => parseStatus(await ask('status 3'));

/**
 * Ends the connection of every client but these. Remove their files first, or they come straight back.
 * `farewell` tells a client to give up, or to keep trying.
 */
export async function dropAllBut(ask: Ask, clientIds: string[], farewell: 'HALT' | 'RESTART') {
  const unwanted = (await sessionsOn(ask)).filter(({ clientId }) => !clientIds.includes(clientId));
  for (const { connection } of unwanted) await ask(`client-kill ${connection} ${farewell}`);
  // After a farewell OpenVPN would go on passing packets for five seconds.
  for (const { clientId } of unwanted) await ask(`kill ${clientId}`);
}
