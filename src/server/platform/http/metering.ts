// Holds every call of the API against its caller's allowances, from before its body is read until its reply is.
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  type Allowance,
  BODY_BYTES,
  type Caller,
  callerAt,
  callerOf,
  whenReplyIsOver,
} from '../allowances.ts';
import type { PlatformServices } from '../services.ts';
import { tokenOf } from './credentials.ts';
import type { Route } from './routes.ts';

/** Less than this is not counted, so that a caller who is out of bytes can still sign in and be told why. */
const LARGE_BYTES = 64 * 1024;

export const MAX_BODY_BYTES = 1024 * 1024;

/** Admission says what is wrong with a token. Here its bearer is just a stranger. */
async function findCaller({ authenticator, config }: PlatformServices, request: FastifyRequest) {
  const { ip } = request;
  try {
    const actor = await authenticator.actorFor(tokenOf(config, request));
    return actor ? callerOf(actor) : callerAt(ip);
  } catch {
    return callerAt(ip);
  }
}

function bodyBytesOf({ transport, endpoint }: Route, { headers }: FastifyRequest) {
  if (transport !== 'json') return 0;
  const most = endpoint.maxBodyBytes ?? MAX_BODY_BYTES;
  return headers['transfer-encoding'] ? most : Math.min(most, Number(headers['content-length'] ?? 0));
}

/** The hooks of a route whose calls each take one of `allowance`, if it has one. */
export function metered(services: PlatformServices, route: Route, allowance: Allowance | undefined) {
  const { allowances } = services.traffic;
  const callers = new WeakMap<FastifyRequest, Caller>();

  function holdBytes(request: FastifyRequest, reply: FastifyReply, bytes: number) {
    const caller = callers.get(request);
    if (caller && bytes > LARGE_BYTES)
      whenReplyIsOver(request.raw, reply.raw, allowances.claim(BODY_BYTES, caller, bytes));
  }

  return {
    async onRequest(request: FastifyRequest, reply: FastifyReply) {
      const caller = await findCaller(services, request);
      callers.set(request, caller);
      await allowances.waitForTurn(caller);
      if (allowance) whenReplyIsOver(request.raw, reply.raw, allowances.claim(allowance, caller));
      holdBytes(request, reply, bodyBytesOf(route, request));
    },

    onSend(request: FastifyRequest, reply: FastifyReply, payload: unknown, done: () => void) {
      if (typeof payload === 'string') holdBytes(request, reply, payload.length);
      done();
    },
  };
}
