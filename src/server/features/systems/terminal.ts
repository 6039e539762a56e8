import { once } from 'node:events';
import { promisify } from 'node:util';
import type { WebSocket } from '@fastify/websocket';
import type { ClientChannel, PseudoTtyOptions } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import type { openTerminal } from '../../../contract/systems/endpoints.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { assertShellAllowed } from '../desktops/limits.ts';
import { announceRange } from '../ranges/intent.ts';
import { linkTo } from '../terminals/link.ts';
import { pump } from '../terminals/pump.ts';
import { shareTerminal } from '../terminals/shared.ts';
import { endWhenOutOfReach, endWithConsoleSettings } from './open-calls.ts';
import { connectToSystem } from './reach.ts';

/** Input that the system has not read yet. */
const UNREAD_LIMIT = 4 * 1024 * 1024;

type TerminalCall = LiveCall<typeof openTerminal>;

/** Carries bytes both ways until the shell ends. */
function relay(services: Services, call: TerminalCall, socket: WebSocket, shell: ClientChannel) {
  const { actor: owner, range, system, input, send: tellOwner, closed } = call;

  function type(keys: Buffer) {
    if (shell.writableLength > UNREAD_LIMIT)
      throw new ApiError('too_large', 'The system is not reading its input');
    if (shell.writable) shell.write(keys);
  }
  const size = { cols: input.cols, rows: input.rows };
  const shared = shareTerminal(services, { owner, range, system, size, tellOwner, type, closed });

  const link = linkTo(socket, {
    input: type,
    progress: () => sendMore(),
    resize(next) {
      shell.setWindow(next.rows, next.cols, 0, 0);
      shared.resize(next);
    },
  });
  const sendMore: () => void = pump(shell, link.isBehind, (output) => {
    link.write(output);
    shared.show(output);
  });
  shell.stderr.resume();

  const exited = once(shell, 'close').then(([code]: unknown[]) => {
    if (code === undefined) throw new ApiError('system_unreachable', 'The connection to the system was lost');
  });
  return Promise.race([exited, link.broken]);
}

export async function serveTerminal(services: Services, call: TerminalCall, socket: WebSocket) {
  const { actor, range, system, input, send, closed } = call;
  call.insist(assertShellAllowed);
  endWithConsoleSettings(call);
  // What is typed before the shell is there waits in the socket.
  socket.pause();
  closed.addEventListener('abort', () => socket.resume());

  const client = await connectToSystem(services, range, system.id);
  if (closed.aborted) return void client.end();
  closed.addEventListener('abort', () => client.end());
  endWhenOutOfReach(services, call);

  const openShell = promisify<PseudoTtyOptions, ClientChannel>(client.shell.bind(client));
  const shell = await openShell({ term: 'xterm-256color', cols: input.cols, rows: input.rows }).catch(() => {
    throw new ApiError('system_unreachable', 'The system would not open a terminal');
  });
  if (closed.aborted) return;
  send({ type: 'ready' });
  const ended = relay(services, call, socket, shell);
  socket.resume();

  await Promise.all([ended, noteConnection(services, range.id, actor.userId)]);
  send({ type: 'exit' });
  socket.close();
}

export async function noteConnection(services: Services, rangeId: string, userId: string) {
  const { numInsertedOrUpdatedRows: first } = await services.db
    .insertInto('rangeConnections')
    .values({ rangeId, userId })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  if (first) announceRange(services, rangeId);
}
