import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { getScreenTicket, openScreen } from '../../../contract/connect/desktops/screen.ts';
import { ApiError } from '../../../contract/errors.ts';
import { BOOTING, screenProblem } from '../../../contract/ranges/systems/states.ts';
import { capabilityOf, HostUnavailableError } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { systemNotFound } from '../../platform/access/range-access.ts';
import { selectRow } from '../../platform/database/database.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import type { Feature, LiveCall } from '../../platform/http/routes.ts';
import { streamOf } from '../../platform/http/tunnel.ts';
import { holdRangeOn } from '../../ranges/model/activity.ts';
import { noteConnection } from '../../ranges/model/intent.ts';
import { powerStateOf } from '../../ranges/model/systems.ts';
import { handle, handleSocket, type RangeServices } from '../../ranges/services.ts';
import { issueTicket, redeemTicket } from './admission.ts';
import { relayVnc } from './vnc/relay.ts';

const LOOK_AGAIN_MS = 400;

/** The machine's hardware has no clipboard, so there is nothing to hold back. */
const NO_LIMITS = { disableCopy: false, disablePaste: false };

/** Gives what opens a system's screen. It refuses, with the reason, one that has none now. */
function screenOf(services: RangeServices, range: RangeRow, system: SystemRow) {
  if (system.kind !== 'vm') throw new ApiError('wrong_state', 'Only a virtual machine has a screen');
  const screens = capabilityOf(providerOf(services, range.host), 'screens');
  const problem = screenProblem({ State: system.state, EC2State: powerStateOf(system) });
  if (problem) throw new ApiError('wrong_state', problem);
  return () => screens.openScreen(range.id, system.id);
}

/** A machine that is starting has no screen until its disk is made. Whoever waits sees it from its firmware on. */
async function awaitScreen(
  services: RangeServices,
  { range, system: { id }, closed }: LiveCall<typeof openScreen>,
) {
  for (;;) {
    const system = await selectRow(services.db, 'systems', id).executeTakeFirstOrThrow(systemNotFound);
    const open = screenOf(services, range, system);
    try {
      // Whoever reads it finds it closed.
      return (await open()).on('error', () => {});
    } catch (error) {
      if (error instanceof HostUnavailableError) throw error;
      if (!BOOTING.includes(system.state)) throw new ApiError('system_unreachable', messageOf(error));
    }
    await sleep(LOOK_AGAIN_MS);
    if (closed.aborted) return undefined;
  }
}

async function serveScreen(services: RangeServices, call: LiveCall<typeof openScreen>, socket: WebSocket) {
  const { actor, range, input, closed: signal } = call;
  const viewer = streamOf(socket);
  signal.addEventListener('abort', () => viewer.destroy());
  redeemTicket(services, call, input.Ticket);
  signal.addEventListener('abort', holdRangeOn(services, range.id));
  await noteConnection(services, range.id, actor.userId);

  const screen = await awaitScreen(services, call);
  if (!screen) return;
  try {
    await relayVnc(viewer, screen, { limits: NO_LIMITS, signal });
  } finally {
    screen.destroy();
  }
  socket.close();
}

export const screens: Feature<RangeServices> = {
  routes: [
    handle(getScreenTicket, (services, call) => {
      screenOf(services, call.range, call.system);
      return { Ticket: issueTicket(services, call) };
    }),

    handleSocket(openScreen, serveScreen),
  ],
};
