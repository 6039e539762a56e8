import type { Duplex } from 'node:stream';
import type { WebSocket } from '@fastify/websocket';
import type { openTunnel } from '../../../contract/connect/tunnels.ts';
import { ApiError } from '../../../contract/errors.ts';
import { dialPort } from '../../../engine/ssh.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { halfOpenStreamOf } from '../../platform/http/half-open.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import { holdRangeOn } from '../../ranges/model/activity.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { endWhenOutOfReach, sshTargetOf } from '../../ranges/systems/reach.ts';

export type TunnelCall = Pick<LiveCall<typeof openTunnel>, 'range' | 'system' | 'closed' | 'insist'>;

/** Ends a stream with the call, also if that has ended already. */
function endingWith<Stream extends Duplex>(closed: AbortSignal, stream: Stream) {
  if (closed.aborted) stream.destroy();
  else closed.addEventListener('abort', () => stream.destroy());
  return stream;
}

/** The caller's end. Make it before any await, or what they send first is lost. Its errors end the call. */
export const callerOn = (socket: WebSocket, { closed }: TunnelCall) =>
  endingWith(closed, halfOpenStreamOf(socket)).on('error', () => {});

/** A connection to a system that lasts no longer than the call, and holds off auto-off until then. */
export async function dialFor(services: RangeServices, call: TunnelCall, address: string, port: number) {
  const { range, closed } = call;
  const connection = await dialPort(providerOf(services, range.host), range.id, address, port);
  endWhenOutOfReach(services, call);
  return endingWith(closed, connection.once('close', holdRangeOn(services, range.id)));
}

/** Carries one TCP connection. The caller closes the socket, once it has read all that the system sent. */
export async function serveTunnel(
  services: RangeServices,
  call: TunnelCall,
  socket: WebSocket,
  port: number,
) {
  const caller = callerOn(socket, call);
  const { address } = await sshTargetOf(services, call.range, call.system.id);
  const system = await dialFor(services, call, address, port);
  caller.pipe(system).pipe(caller);

  await new Promise((resolve) => system.on('error', () => {}).on('close', resolve));
  if (!system.readableEnded)
    throw new ApiError('system_unreachable', 'The connection to the system was lost');
  caller.resume();
}
