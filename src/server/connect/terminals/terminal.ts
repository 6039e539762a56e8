import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import type { WebSocket } from '@fastify/websocket';
import type { ClientChannel, PseudoTtyOptions } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import type { openTerminal } from '../../../contract/ranges/systems/endpoints.ts';
import type { LiveCall } from '../../platform/http/routes.ts';
import { noteConnection } from '../../ranges/model/intent.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { connectToSystem, endWhenOutOfReach, endWithConsoleSettings } from '../../ranges/systems/reach.ts';
import { assertShellAllowed } from '../desktops/admission.ts';
import { linkTo } from './link.ts';
import { shareTerminal } from './shared.ts';

// One thread serves every terminal, so a flood gets at most 4 MB a second of it, in few and large frames.
const FRAME_BYTES = 16 * 1024;
const REST_MS = 4;

/**
 * Passes on a shell's output, at once after a quiet moment. What is not taken stays in the shell, which then
 * makes the system wait. Call the result when `isBehind` may have changed.
 */
function pump(shell: Readable, isBehind: () => boolean, write: (output: Buffer) => void) {
  let resting = false;
  function next() {
    if (resting || isBehind()) return;
    const output = shell.read(Math.min(shell.readableLength, FRAME_BYTES) || undefined) as Buffer | null;
    if (!output) return;
    resting = true;
    write(output);
    setTimeout(() => {
      resting = false;
      next();
    }, REST_MS);
  }
  shell.on('readable', next);
  return next;
}

/** Input that the system has not read yet. */
const UNREAD_LIMIT = 4 * 1024 * 1024;

type TerminalCall = LiveCall<typeof openTerminal>;

/** Carries bytes both ways until the shell ends. */
function relay(services: RangeServices, call: TerminalCall, socket: WebSocket, shell: ClientChannel) {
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

export async function serveTerminal(services: RangeServices, call: TerminalCall, socket: WebSocket) {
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
