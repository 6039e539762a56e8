import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Command } from 'commander';
import { openTunnel, tcpPort } from '../../contract/connect/tunnels.ts';
import { messageOf } from '../../os/errors.ts';
import { StartError } from '../../server/platform/start-error.ts';
import { findRange, findSystem, openRemote } from '../remote.ts';
import { say, warn } from '../terminal.ts';
import { carry, carryStdio } from '../tunnel.ts';

/** `80` is that port at both ends, and `8080:80` names the local one. `0:80` takes any that is free. */
function parsePorts(text: string) {
  const [, local, far] = /^(?:(\d+):)?(\d+)$/.exec(text) ?? [];
  const [Port, localPort] = [tcpPort.safeParse(far).data, Number(local ?? far)];
  if (!Port || localPort > 65_535)
    throw new StartError(
      `${text} is not a port, such as 8080, or a local and a remote one, such as 8080:80.`,
    );
  return { Port, localPort };
}

interface Flags {
  listen: string;
  stdio?: boolean;
}

export const forwardCommand = new Command('forward')
  .description("reach a system's TCP ports from this machine, through the server's own port")
  .argument('<range>', 'its name or id')
  .argument('<system>', 'its hostname, name or id')
  .argument('<ports...>', 'each as PORT or LOCAL:PORT')
  .option('--listen <address>', 'the local address to listen on', '127.0.0.1')
  .option('--stdio', 'carry one connection on standard input and output, as a ProxyCommand')
  .action(async (rangeName: string, systemName: string, texts: string[], { listen, stdio }: Flags) => {
    const ports = texts.map(parsePorts);
    if (stdio && ports.length > 1) throw new StartError('--stdio takes one port.');
    const remote = openRemote();
    const range = await findRange(remote, rangeName);
    const { InstanceId, Hostname } = findSystem(range, systemName);

    for (const { Port, localPort } of ports) {
      const input = { VpcId: range.VpcId, InstanceId, Port };
      if (stdio) return carryStdio(remote, [openTunnel, input]);

      const serve = (socket: Socket) =>
        carry(remote, [openTunnel, input], { input: socket, output: socket }).then(
          () => socket.end().resume(),
          (error: unknown) => {
            warn(messageOf(error));
            socket.resetAndDestroy();
          },
        );
      const listener = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
        void serve(socket.on('error', () => {}));
      });
      await once(listener.listen(localPort, listen), 'listening').catch((error: unknown) => {
        throw new StartError(
          `Could not listen on port ${localPort}. Choose another, as in 8080:${Port}. ${messageOf(error)}`,
        );
      });
      say(`${listen}:${(listener.address() as AddressInfo).port} leads to ${Hostname}:${Port}`);
    }
    return undefined;
  });
