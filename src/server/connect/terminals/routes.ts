import { once } from 'node:events';
import type { WebSocket } from '@fastify/websocket';
import * as api from '../../../contract/connect/terminals/endpoints.ts';
import type { watchTerminal } from '../../../contract/connect/terminals/endpoints.ts';
import { type LiveTerminal, TERMINAL_CLOSED } from '../../../contract/connect/terminals/entities.ts';
import { ApiError } from '../../../contract/errors.ts';
import * as systemsApi from '../../../contract/ranges/systems/endpoints.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import type { Feature, LiveCall } from '../../platform/http/routes.ts';
import { handle, handleCommand, handleSocket, type RangeServices } from '../../ranges/services.ts';
import { execCommand } from './exec.ts';
import { linkTo } from './link.ts';
import { nameOf, type SharedTerminal, terminalsSeenBy } from './shared.ts';
import { serveTerminal } from './terminal.ts';

const RESET_SCREEN = Buffer.from('\u001Bc');

/** A watcher never slows the terminal. One who falls behind misses output, and is then shown the latest. */
async function serveWatcher(
  _services: RangeServices,
  call: LiveCall<typeof watchTerminal>,
  socket: WebSocket,
) {
  const { actor, range, input, send, closed } = call;
  const terminal = terminalsSeenBy(actor).find(
    (each) => each.id === input.TerminalId && each.range.id === range.id,
  );
  if (!terminal) throw new ApiError('not_found', TERMINAL_CLOSED);

  let missedOutput = true;
  const catchUp = () => {
    if (!missedOutput || link.isBehind() || closed.aborted) return;
    missedOutput = false;
    link.write(Buffer.concat([RESET_SCREEN, terminal.recent()]));
  };
  const link = linkTo(socket, {
    // A socket that is closing still delivers what its other end goes on sending.
    input: (keys) => input.Mode === 'join' && !closed.aborted && terminal.type(keys),
    progress: catchUp,
  });
  function show(output: Buffer) {
    missedOutput ||= link.isBehind();
    if (!missedOutput) link.write(output);
  }

  const leave = terminal.admit({ watcher: { Name: nameOf(actor), Mode: input.Mode }, send, show });
  closed.addEventListener('abort', leave);
  send({ type: 'ready' });
  catchUp();

  await Promise.race([link.broken, once(terminal.closed, 'abort', { signal: closed })]);
  send({ type: 'exit' });
  socket.close();
}

const present = ({ id, range, system, owner, openedAt, watchers }: SharedTerminal): LiveTerminal => ({
  TerminalId: id,
  VpcId: range.id,
  TeamId: range.teamId ?? undefined,
  InstanceId: system.id,
  SystemName: system.name,
  UserName: nameOf(owner),
  OpenedAt: openedAt.getTime(),
  Watchers: watchers(),
});

const list = (actor: Actor, wanted: (range: RangeRow) => boolean) => ({
  Terminals: terminalsSeenBy(actor)
    .filter(({ range }) => wanted(range))
    .map(present),
});

export const terminals: Feature<RangeServices> = {
  routes: [
    handleCommand(systemsApi.execCommand, execCommand),
    handleSocket(systemsApi.openTerminal, serveTerminal),
    handle(api.listTerminals, (_services, { actor, range }) => list(actor, ({ id }) => id === range.id)),

    handle(api.listEventTerminals, (_services, { actor, event }) =>
      list(actor, ({ eventId }) => eventId === event.id),
    ),

    handleSocket(api.watchTerminal, serveWatcher),
  ],
};
