// The server's way into a range: SSH to the admin box, whose host key EC2 has vouched for.
import type { Duplex } from 'node:stream';
import type { Client } from 'ssh2';
import { runScript } from '../../../engine/scripts.ts';
import { connectSsh } from '../../../engine/ssh.ts';
import { findInstance, stateOf } from '../instances.ts';
import { lastLines, readScript } from '../scripts.ts';
import type { Site } from '../site.ts';
import { tagOf } from '../tags.ts';
import { forward } from './forward.ts';
import { reachAdminBox } from './route.ts';

export const ADMIN_BOX = 'admin-box';

export class AdminBoxOffError extends Error {}

export const adminBoxOwner = ({ owner }: Site) => ({ ...owner, role: ADMIN_BOX });

export const findAdminBox = (site: Site) => findInstance(site, adminBoxOwner(site));

async function wayIn(site: Site) {
  const box = await findAdminBox(site);
  const [address, hostPublicKey] = [box?.PublicIpAddress, tagOf(box, 'host-key')];
  if (stateOf(box) !== 'running' || !address || !hostPublicKey)
    throw new AdminBoxOffError('The Admin Box is off');
  return {
    via: { dial: () => reachAdminBox(address) },
    target: { rangeId: site.owner.range, address, hostPublicKey, privateKey: site.options.launchKey },
  };
}

export async function connectToAdminBox(site: Site) {
  const { via, target } = await wayIn(site);
  return connectSsh(via, target);
}

/** Runs one of our scripts there, as root, and gives its output. Variables travel inside SSH, so they may be secret. */
export async function runOnAdminBox(site: Site, name: string, variables: Record<string, string> = {}) {
  const { via, target } = await wayIn(site);
  const script = { type: 'ssh' as const, source: readScript(`admin-box/${name}`), variables };
  const { exitCode, output } = await runScript(via, target, script, { signal: site.signal, log() {} });
  if (exitCode !== 0)
    throw new Error(`On the Admin Box, ${name} ended with exit code ${exitCode}: ${lastLines(output)}`);
  return output;
}

const IDLE_MS = 60_000;

interface Tunnel {
  client: Promise<Client>;
  users: number;
  connections: Set<Duplex>;
  idle?: NodeJS.Timeout;
}

/** One SSH connection to each admin box that is in use, which carries all connections into its range. */
export function createTunnels() {
  const tunnels = new Map<string, Tunnel>();

  function close(rangeId: string, tunnel = tunnels.get(rangeId)) {
    if (tunnels.get(rangeId) === tunnel) tunnels.delete(rangeId);
    clearTimeout(tunnel?.idle);
    // Otherwise they would end as if their systems had said all that they had to.
    for (const connection of tunnel?.connections ?? []) connection.destroy();
    tunnel?.client.then(
      (client) => client.destroy(),
      () => {},
    );
  }

  function open(site: Site) {
    const rangeId = site.owner.range;
    const tunnel: Tunnel = { client: connectToAdminBox(site), users: 0, connections: new Set() };
    const forget = () => close(rangeId, tunnel);
    tunnel.client.then((client) => client.on('close', forget), forget);
    tunnels.set(rangeId, tunnel);
    return tunnel;
  }

  return {
    async dial(site: Site, address: string, port: number) {
      const tunnel = tunnels.get(site.owner.range) ?? open(site);
      clearTimeout(tunnel.idle);
      tunnel.users += 1;
      const release = () => {
        tunnel.users -= 1;
        if (tunnel.users === 0)
          tunnel.idle = setTimeout(() => close(site.owner.range, tunnel), IDLE_MS).unref();
      };
      try {
        const connection = await forward(await tunnel.client, address, port);
        tunnel.connections.add(connection);
        return connection.once('close', () => {
          tunnel.connections.delete(connection);
          release();
        });
      } catch (error) {
        release();
        throw error;
      }
    },
    close: (rangeId: string) => close(rangeId),
    closeAll: () => tunnels.forEach((tunnel, rangeId) => close(rangeId, tunnel)),
  };
}
