import { once } from 'node:events';
import { chmodSync, chownSync, renameSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf, PortClosedError } from '../os/errors.ts';
import type { Caller, Calls } from './calls.ts';
import {
  type CallName,
  inputs,
  MAX_MESSAGE_BYTES,
  OTHER_VERSION,
  type Outcome,
  OUTCOME_TRAILER,
  PROTOCOL_VERSION,
  type Reply,
  VERSION_HEADER,
} from './protocol.ts';

const callName = z.enum(Object.keys(inputs) as CallName[]);
const bodyLength = z.coerce.number().max(MAX_MESSAGE_BYTES);

/** How long a system may say nothing once its caller has finished, since that looks the same as hanging up. */
const HALF_OPEN_MS = 60_000;

function splice(caller: Socket, system: Socket) {
  caller.on('end', () => system.setTimeout(HALF_OPEN_MS, () => system.destroy()));
  for (const [from, to] of [
    [caller, system],
    [system, caller],
  ] as const) {
    from.pipe(to);
    from.on('error', () => to.destroy()).on('close', () => to.destroySoon());
  }
}

async function readCall(request: IncomingMessage) {
  if (request.headers[VERSION_HEADER] !== PROTOCOL_VERSION) throw new Error(OTHER_VERSION);
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://daemon');
  const name = callName.parse(pathname.slice(1));
  if (!searchParams.has('input')) bodyLength.parse(request.headers['content-length']);
  return { name, input: inputs[name].parse(JSON.parse(searchParams.get('input') ?? (await text(request)))) };
}

const failureOf = (error: unknown): Outcome => ({
  error:
    error instanceof z.ZodError
      ? `The host refused the request: ${z.prettifyError(error)}`
      : messageOf(error),
  portClosed: error instanceof PortClosedError,
});

async function answer(calls: Calls, request: IncomingMessage, response: ServerResponse) {
  const hungUp = new AbortController();
  const { signal } = hungUp;
  response.on('close', () => hungUp.abort()).setHeader(VERSION_HEADER, PROTOCOL_VERSION);
  const lineOf = (reply: Reply) => `${JSON.stringify(reply)}\n`;
  const isDownload = () => response.hasHeader('trailer');
  const caller: Caller = {
    signal,
    body: request,
    emit(event) {
      if (!response.writableEnded && !isDownload()) response.write(lineOf({ event }));
    },
    log: (line) => caller.emit({ type: 'log', line }),
    async send(chunk) {
      if (!isDownload()) response.setHeader('trailer', OUTCOME_TRAILER);
      if (!response.write(chunk)) await once(response, 'drain', { signal });
    },
  };

  let outcome: Outcome;
  try {
    const { name, input } = await readCall(request);
    const result = await (calls[name] as (input: unknown, caller: Caller) => unknown)(input, caller);
    if (result instanceof Socket) {
      if (signal.aborted || !request.headers.upgrade)
        return void [result, response].map((each) => each.destroy());
      response.writeHead(101, { connection: 'upgrade', upgrade: 'tcp' }).flushHeaders();
      return splice(request.socket, result);
    }
    outcome = { result: result ?? null };
  } catch (error) {
    outcome = failureOf(error);
    if (!response.headersSent) response.statusCode = error instanceof z.ZodError ? 400 : 500;
  }
  if (!isDownload()) return void response.end(lineOf(outcome));
  response.addTrailers({ [OUTCOME_TRAILER]: encodeURIComponent(JSON.stringify(outcome)) });
  return void response.end();
}

/** Takes calls on a socket that only root and the server's account can open. */
export async function listen(path: string, serverUid: number, calls: Calls) {
  const draft = `${path}.draft`;
  rmSync(draft, { force: true });
  // A large upload takes long, and a caller that keeps its connection is the server.
  const patience = { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: MAX_MESSAGE_BYTES };
  const server = createServer(patience, (request, response) => void answer(calls, request, response));
  server.on('upgrade', (request: IncomingMessage, socket: Socket) => {
    const response = new ServerResponse(request).on('finish', () => socket.destroySoon());
    response.shouldKeepAlive = false;
    response.assignSocket(socket.on('error', () => {}));
    void answer(calls, request, response);
  });
  await once(server.listen({ path: draft, backlog: 4096 }), 'listening');
  chmodSync(draft, 0o600);
  chownSync(draft, serverUid, 0);
  renameSync(draft, path);
}
