import type { WebSocket } from 'ws';
import { getDesktopTicket, openDesktop } from '../../../contract/connect/desktops/endpoints.ts';
import { ApiError } from '../../../contract/errors.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import type { Feature, LiveCall } from '../../platform/http/routes.ts';
import { streamOf } from '../../platform/http/tunnel.ts';
import { holdRangeOn } from '../../ranges/model/activity.ts';
import { consoleEntryOf, passwordOf } from '../../ranges/model/credentials.ts';
import { noteConnection } from '../../ranges/model/intent.ts';
import { handle, handleSocket, type RangeServices } from '../../ranges/services.ts';
import { endWhenOutOfReach, endWithConsoleSettings, sshTargetOf } from '../../ranges/systems/reach.ts';
import { issueTicket, redeemTicket } from './admission.ts';
import { dialSystem } from './dial.ts';
import { relayRdp } from './rdp/relay.ts';
import { relayVnc } from './vnc/relay.ts';

function desktopEntryOf(system: SystemRow) {
  const entry = consoleEntryOf(system.credentials);
  if (entry.protocol === 'SSH')
    throw new ApiError('wrong_state', "This system's console is a terminal, not a desktop");
  return entry;
}

async function serveDesktop(services: RangeServices, call: LiveCall<typeof openDesktop>, socket: WebSocket) {
  const { actor, range, system, input, closed: signal } = call;
  const viewer = streamOf(socket);
  signal.addEventListener('abort', () => viewer.destroy());
  redeemTicket(services, call, input.Ticket);
  const limits = desktopEntryOf(system);
  endWithConsoleSettings(call);
  const password = passwordOf(services.secrets, system, limits);
  signal.addEventListener('abort', holdRangeOn(services, range.id));

  const provider = providerOf(services, range.host);
  const target = await sshTargetOf(services, range, system.id);
  endWhenOutOfReach(services, call);
  await noteConnection(services, range.id, actor.userId);
  const desktop = await dialSystem(provider, target, limits.port, signal);
  try {
    if (limits.protocol === 'VNC') await relayVnc(viewer, desktop, { password, limits, signal });
    else await relayRdp(viewer, desktop, { provider, target, password: password ?? '', limits, signal });
  } catch (error) {
    // A desktop that dies with input unread resets the connection, which is no fault of the server's.
    if (error instanceof Error && 'code' in error && ['ECONNRESET', 'EPIPE'].includes(String(error.code)))
      throw new ApiError('system_unreachable', 'The system closed the connection');
    throw error;
  }
  socket.close();
}

export const desktops: Feature<RangeServices> = {
  routes: [
    handle(getDesktopTicket, async (services, call) => {
      const { range, system } = call;
      const entry = desktopEntryOf(system);
      await sshTargetOf(services, range, system.id);
      const Ticket = issueTicket(services, call);
      if (entry.protocol === 'VNC') return { Ticket };
      const Password = passwordOf(services.secrets, system, entry) ?? '';
      return { Ticket, Login: { Username: entry.username, Domain: entry.domain, Password } };
    }),

    handleSocket(openDesktop, serveDesktop),
  ],
};
