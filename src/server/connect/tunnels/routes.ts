import * as api from '../../../contract/connect/tunnels.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { handleSocket, type RangeServices } from '../../ranges/services.ts';
import { endWithConsoleSettings } from '../../ranges/systems/reach.ts';
import { assertShellAllowed } from '../desktops/admission.ts';
import { serveSsh } from './ssh-bridge.ts';
import { serveTunnel } from './tunnel.ts';

export const tunnels: Feature<RangeServices> = {
  routes: [
    handleSocket(api.openTunnel, async (services, call, socket) => {
      call.insist(assertShellAllowed);
      await serveTunnel(services, call, socket, call.input.Port);
    }),
    handleSocket(api.openSshTunnel, async (services, call, socket) => {
      call.insist(assertShellAllowed);
      endWithConsoleSettings(call);
      await serveSsh(services, call, socket);
    }),
  ],
};
