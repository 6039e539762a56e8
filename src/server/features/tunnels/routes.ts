import * as api from '../../../contract/tunnels/endpoints.ts';
import { type Feature, handleSocket } from '../../platform/http/routes.ts';
import { assertShellAllowed } from '../desktops/limits.ts';
import { endWithConsoleSettings } from '../systems/open-calls.ts';
import { serveSsh } from './ssh-bridge.ts';
import { serveTunnel } from './tunnel.ts';

export const tunnels: Feature = {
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
