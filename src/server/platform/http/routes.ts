import type { WebSocket } from '@fastify/websocket';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Endpoint, OutputOf } from '../../../contract/endpoint.ts';
import type { Grant } from '../../access/guards.ts';
import type { Job } from '../jobs.ts';
import type { Services } from '../services.ts';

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

interface Handlers<E extends Endpoint> {
  json: (services: Services, call: Call<E>, reply: FastifyReply) => Promise<OutputOf<E>> | OutputOf<E>;
  raw: (services: Services, call: RawCall<E>, reply: FastifyReply) => Promise<unknown>;
  stream: (services: Services, call: LiveCall<E>) => Promise<void> | void;
  socket: (services: Services, call: LiveCall<E>, socket: WebSocket) => Promise<void>;
}

type Transport = keyof Handlers<Endpoint>;

type CommandHandler<E extends Endpoint> = (
  services: Services,
  call: CommandCall<E>,
  reply: FastifyReply,
) => Promise<OutputOf<E>>;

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

const over =
  <T extends Transport>(transport: T) =>
  <E extends Endpoint>(endpoint: E, handler: NoInfer<Handlers<E>[T]>) =>
    // The pair was checked against each other above. From here on only their general shape matters.
    ({ transport, endpoint, handler }) as unknown as Route;

/** JSON in, JSON out. */
export const handle = over('json');

/** The same for a call that holds a connection to a system. A user may have fewer of these. */
export const handleCommand = <E extends Endpoint>(endpoint: E, handler: NoInfer<CommandHandler<E>>) =>
  ({ transport: 'json', isCommand: true, endpoint, handler }) as unknown as Route;

/** For uploads and downloads: the input comes from the path and query, and the handler owns both bodies. */
export const handleRaw = over('raw');

/** Server-sent events. */
export const handleStream = over('stream');

/** A WebSocket. An error that the handler throws reaches the caller as `{type: 'error', code, message}`. */
export const handleSocket = over('socket');

/** What one folder under `features/` adds to the server. */
export interface Feature {
  routes: Route[];
  jobs?: Job[];
  /** Runs for as long as the server does, and winds up when `stopping` aborts. */
  background?: (services: Services, stopping: AbortSignal) => Promise<void>;
  /** For access that no open call stands for. `userIds` are those whose access changed, where that is known. */
  onAccessChange?: (services: Services, userIds: string[] | undefined) => Promise<void>;
}
