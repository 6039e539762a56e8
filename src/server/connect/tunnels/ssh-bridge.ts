// The caller's SSH ends here, and the server's own goes on to the system. So the caller needs no key and gets none,
// and nothing in the system is changed to let them in.
import type { Socket } from 'node:net';
import type { WebSocket } from '@fastify/websocket';
import ssh2, {
  type Client,
  type ClientCallback,
  type ClientChannel,
  type Connection,
  type PseudoTtyOptions,
  type ServerChannel,
  type Session,
} from 'ssh2';
import type { openSshTunnel } from '../../../contract/connect/tunnels.ts';
import { ApiError } from '../../../contract/errors.ts';
import { connectSsh } from '../../../engine/ssh.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import { consoleEntryOf } from '../../ranges/model/credentials.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { sshTargetOf } from '../../ranges/systems/reach.ts';
import { joinConnection, joinSession, type Transports } from './ssh-channels.ts';
import { callerOn, dialFor } from './tunnel.ts';

/** Each can hold a few megabytes here. */
const MAX_CHANNELS = 64;
const MAX_VARIABLES = 64;

/** Data is paced. An end that lets this much else pile up is asking without reading the answers. */
const MAX_BACKLOG_BYTES = 8 * 1024 * 1024;

interface Bridge {
  client: Client;
  transports: Transports;
  allowsSftp: () => boolean;
  /** Counts a channel until the result is called. Gives nothing when there are too many. */
  admit: () => (() => void) | undefined;
}

function channelCounter() {
  const open = new Set<object>();
  return () => {
    if (open.size >= MAX_CHANNELS) return undefined;
    const ticket = {};
    open.add(ticket);
    return () => void open.delete(ticket);
  };
}

function bridgeSession(session: Session, { client, transports, allowsSftp }: Bridge) {
  const env = new Map<string, string>();
  let pty: PseudoTtyOptions | false = false;
  let theirs: ClientChannel | undefined;
  let closed = false;

  // Agreed to at once, since ssh2 drops a request that the end of its input has overtaken.
  function start(ours: ServerChannel | undefined, open: (opened: ClientCallback) => void) {
    if (!ours) return;
    open((error, channel) => {
      if (error) {
        ours.stderr.write(`${error.message}\n`);
        ours.exit(255);
        ours.end();
        return;
      }
      theirs = channel;
      void joinSession(ours, channel, transports);
      if (closed) channel.close();
    });
  }

  // `accept` is absent where the caller wants no answer.
  session
    .on('env', (accept?: () => void, _reject?, variable?) => {
      if (variable && env.size < MAX_VARIABLES) env.set(variable.key, variable.val);
      accept?.();
    })
    .on('pty', (accept, _reject, wanted) => {
      pty = wanted;
      accept?.();
    })
    .on('window-change', (_accept, _reject, { rows, cols, height, width }) =>
      theirs?.setWindow(rows, cols, height, width),
    )
    .on('shell', (accept) =>
      start(accept(), (opened) => client.shell(pty, { env: Object.fromEntries(env) }, opened)),
    )
    .on('exec', (accept, _reject, { command }) =>
      start(accept(), (opened) => client.exec(command, { pty, env: Object.fromEntries(env) }, opened)),
    )
    .on('subsystem', (accept, reject, { name }) => {
      if (name === 'sftp' && allowsSftp()) start(accept(), (opened) => client.subsys(name, opened));
      else reject?.();
    })
    .on('close', () => {
      closed = true;
      theirs?.close();
    });
}

/** `ssh -L` and `-D` connect from the system, and `-R` listens on it, so its firewall rules hold for all three. */
function bridgeForwarding(connection: Connection, { client, transports, admit }: Bridge) {
  connection.on('tcpip', (accept, reject, { srcIP, srcPort, destIP, destPort }) => {
    const release = admit();
    if (!release) return reject();
    client.forwardOut(srcIP, srcPort, destIP, destPort, (error, theirs) => {
      if (!error) return void joinConnection(accept().on('close', release), theirs, transports);
      release();
      reject();
    });
  });

  connection.on('request', (accept, reject, name, { bindAddr, bindPort }) => {
    const answer = (error?: Error | null, port?: number) => (error ? reject?.() : accept?.(port));
    if (name === 'tcpip-forward') client.forwardIn(bindAddr, bindPort, answer);
    else if (name === 'cancel-tcpip-forward') client.unforwardIn(bindAddr, bindPort, answer);
    else reject?.();
  });

  client.on('tcp connection', ({ destIP, destPort, srcIP, srcPort }, accept, reject) => {
    const release = admit();
    if (!release) return reject();
    connection.forwardOut(destIP, destPort, srcIP, srcPort, (error, ours) => {
      if (!error) return void joinConnection(ours.on('close', release), accept(), transports);
      release();
      reject();
    });
  });
}

function bridgeConnection(connection: Connection, bridge: Bridge) {
  // The WebSocket's token has said who this is.
  connection.on('authentication', (attempt) => attempt.accept());
  connection.on('error', () => bridge.transports.caller.destroy());
  connection.on('session', (accept, reject) => {
    const release = bridge.admit();
    if (release) bridgeSession(accept().on('close', release), bridge);
    else reject();
  });
  bridgeForwarding(connection, bridge);
}

export async function serveSsh(
  services: RangeServices,
  call: LiveCall<typeof openSshTunnel>,
  socket: WebSocket,
) {
  const caller = callerOn(socket, call);
  const target = await sshTargetOf(services, call.range, call.system.id);
  const system = await dialFor(services, call, target.address, target.port ?? 22);
  const client = await connectSsh({ dial: () => Promise.resolve(system) }, target);
  const bridge = {
    client,
    transports: { caller: caller.setMaxListeners(0), system: system.setMaxListeners(0) },
    allowsSftp: () => !consoleEntryOf(call.latest().system.credentials).disableFileTransfer,
    admit: channelCounter(),
  };

  // It shows the system's own host key, so `known_hosts` agrees with what is seen over the VPN.
  const hostKeys = [services.secrets.open(call.system.sealedHostKey)];
  // Compression would let a small packet cost this process much memory and time.
  new ssh2.Server({ hostKeys, algorithms: { compress: ['none'] } }, (connection) =>
    bridgeConnection(connection, bridge),
  ).injectSocket(caller as Socket);
  caller.on('end', () => client.end());

  await new Promise<void>((resolve, reject) => {
    const watchBacklog = () => {
      if (caller.writableLength + system.writableLength > MAX_BACKLOG_BYTES)
        reject(new ApiError('too_large', 'One end of the connection is not reading'));
    };
    for (const transport of [caller, system]) transport.on('data', watchBacklog);
    client.on('close', () => resolve());
  });
  caller.end();
}
