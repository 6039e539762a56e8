import type { WebSocket } from '@fastify/websocket';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Endpoint, OutputOf } from '../../../contract/endpoint.ts';
import type { Grant } from '../access/guards.ts';
import type { Job } from '../database/jobs.ts';
import type { PlatformServices } from '../services.ts';

/** A call that has passed validation and its guard. What the guard found, the actor for one, is part of it. */
export type Call<E extends Endpoint> = Grant<E['access']> & {
  input: z.output<E['input']>;
  request: FastifyRequest;
};

/** A call that stays open. `closed` aborts when the caller leaves or loses access. */
export type LiveCall<E extends Endpoint> = Call<E> & {
  send: (message: OutputOf<E>) => void;
  closed: AbortSignal;
  /** The grant as last checked, since roles can change while the call is open. */
  latest: () => Grant<E['access']>;
  /** Runs a handler's own rule now, and again with each check. An `ApiError` from it ends the call. */
  insist: (rule: (grant: Grant<E['access']>) => void | Promise<void>) => void;
};

/** An upload or a download. It is cut off when the caller loses access, or a rule that it insists on fails. */
export type RawCall<E extends Endpoint> = Call<E> & Pick<LiveCall<E>, 'insist'>;

/** A JSON call that works inside a system. `closed` aborts when the caller leaves or loses access. */
export type CommandCall<E extends Endpoint> = Call<E> & Pick<LiveCall<E>, 'closed' | 'insist'>;

/** A call whose reply has no fields needs no return value. */
type Reply<E extends Endpoint> = OutputOf<E> extends Record<string, never> ? void : OutputOf<E>;

interface Handlers<E extends Endpoint, S = PlatformServices> {
  json: (services: S, call: Call<E>, reply: FastifyReply) => Promise<Reply<E>> | Reply<E>;
  raw: (services: S, call: RawCall<E>, reply: FastifyReply) => Promise<unknown>;
  stream: (services: S, call: LiveCall<E>) => Promise<void> | void;
  socket: (services: S, call: LiveCall<E>, socket: WebSocket) => Promise<void>;
}

export type Handler<E extends Endpoint, S = PlatformServices> = Handlers<E, S>['json'];

type Transport = keyof Handlers<Endpoint>;

type CommandHandler<E extends Endpoint, S = PlatformServices> = (
  services: S,
  call: CommandCall<E>,
  reply: FastifyReply,
) => Promise<Reply<E>>;

export type Route =
  | {
      [T in Transport]: {
        transport: T;
        isCommand?: false;
        endpoint: Endpoint;
        handler: Handlers<Endpoint>[T];
      };
    }[Transport]
  | { transport: 'json'; isCommand: true; endpoint: Endpoint; handler: CommandHandler<Endpoint> };

/** Binds endpoints to handlers that are given the services of one floor. The server has those of all floors. */
export function routesFor<S extends PlatformServices>() {
  const over =
    <T extends Transport>(transport: T) =>
    <E extends Endpoint>(endpoint: E, handler: NoInfer<Handlers<E, S>[T]>) =>
      // The pair was checked against each other above. From here on only their general shape matters.
      ({ transport, endpoint, handler }) as unknown as Route;
  return {
    /** JSON in, JSON out. */
    handle: over('json'),
    /** The same for a call that holds a connection to a system. A user may have fewer of these. */
    handleCommand: <E extends Endpoint>(endpoint: E, handler: NoInfer<CommandHandler<E, S>>) =>
      ({ transport: 'json', isCommand: true, endpoint, handler }) as unknown as Route,
    /** For uploads and downloads: the input comes from the path and query, and the handler owns both bodies. */
    handleRaw: over('raw'),
    /** Server-sent events. */
    handleStream: over('stream'),
    /** A WebSocket. An error that the handler throws reaches the caller as `{type: 'error', code, message}`. */
    handleSocket: over('socket'),
  };
}

export const { handle, handleRaw, handleStream } = routesFor<PlatformServices>();

/** What one topic of a wing adds to the server. */
export interface Feature<S = PlatformServices> {
  routes: Route[];
  jobs?: Job<object, S>[];
  /** Runs for as long as the server does, and winds up when `stopping` aborts. */
  background?: (services: S, stopping: AbortSignal) => Promise<void>;
  /** For access that no open call stands for. `userIds` are those whose access changed, where that is known. */
  onAccessChange?: (services: S, userIds: string[] | undefined) => Promise<void>;
}
