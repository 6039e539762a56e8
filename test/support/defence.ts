// An event with a range for each team on the fake provider, and servers on loopback that stand in for its services.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import ssh2, { type ServerChannel } from 'ssh2';
import { onTestFinished } from 'vitest';
import { getRange, setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { finished } from './ranges.ts';
import type { TestServer } from './server.ts';
import { anEventWithRanges, TARGET } from './team-ranges.ts';
import { until } from './waiting.ts';

export async function aDefence(server: TestServer, options: Parameters<typeof anEventWithRanges>[1]) {
  const event = await anEventWithRanges(server, options);
  const { eventId, manager } = event;
  // Its rounds and injects must not go on into the next test.
  onTestFinished(async () => {
    await server.services.db.deleteFrom('flagLists').where('id', '=', eventId).execute();
  });

  async function launch(teamId: string) {
    await event.act('launch', teamId);
    const ready = async () =>
      (await event.list()).Teams.find((team) => team.TeamId === teamId && team.State === 'Ready');
    const VpcId = (await until('the range is ready', ready))!.VpcId!;
    const { Systems } = await manager.call(getRange, { vpcId: VpcId });
    const idOf = (which: 'target' | 'kali' | 'adminBox') =>
      Systems.find((system) => (which === 'adminBox' ? system.AdminBox : system.Name === which))!.InstanceId;
    return {
      VpcId,
      idOf,
      hostKey: server.provider.system(VpcId, idOf('target'))!.spec.hostKey,
      power: (which: 'target' | 'adminBox', Power: 'on' | 'off') =>
        finished(manager.call, manager.call(setPower, { VpcId, Power, InstanceIds: [idOf(which)] })),

      /** Makes a server answer on a port of the target, and gives what closes that port. */
      async serve(port: number, service: Server, address = TARGET) {
        await once(service.listen(0, '127.0.0.1'), 'listening');
        onTestFinished(() => void service.close());
        const key = `${VpcId} ${address}:${port}`;
        server.provider.listening.set(key, (service.address() as AddressInfo).port);
        return () => server.provider.listening.delete(key);
      },
    };
  }
  return { ...event, launch };
}

/** An SSH server that lets anyone in, and hands each script to `run` in place of a shell. */
export const sshStandIn = (hostKey: string, run: (script: string, channel: ServerChannel) => void) =>
  createServer((socket) => {
    const ssh = new ssh2.Server({ hostKeys: [hostKey] }, (client) => {
      client.on('error', () => {}).on('authentication', (attempt) => attempt.accept());
      client.on('session', (acceptSession) =>
        acceptSession().on('exec', (accept) => {
          const channel = accept();
          let script = '';
          channel.on('data', (chunk: Buffer) => (script += chunk)).on('end', () => run(script, channel));
        }),
      );
    });
    ssh.injectSocket(socket);
  });

export function exitWith(channel: ServerChannel, code: number, output = '') {
  channel.write(output, () => {
    channel.exit(code);
    channel.end();
  });
}
