import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isPublic } from '../../../contract/access.ts';
import type { Endpoint } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import {
  callerOf,
  CALLS,
  COMMANDS,
  socketsUpTo,
  STREAMS,
  TRANSFERS,
  whenReplyIsOver,
} from '../allowances.ts';
import type { PlatformServices } from '../services.ts';
import { admit, keepAdmitting } from './admission.ts';
import { asApiError } from './failures.ts';
import { hasLongText, jsonInPieces } from './json-in-pieces.ts';
import { metered } from './metering.ts';
import { describe } from './openapi.ts';
import type { Call, RawCall, Route } from './routes.ts';

const GOING_AWAY = 1001;
const POLICY_VIOLATION = 1008;

/** A reader this far behind is cut off, and starts afresh when it reconnects. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

const JSON_TYPE = 'application/json; charset=utf-8';

/** A socket is counted later, once it is open and can be told why it is refused. */
const ALLOWANCES = { json: CALLS, raw: TRANSFERS, stream: STREAMS, socket: undefined };

const frames = new WeakMap<object, Buffer>();

/** A message that goes to many streams is encoded once. */
function frameOf(message: object) {
  const frame = frames.get(message) ?? Buffer.from(`data: ${JSON.stringify(message)}\n\n`);
  frames.set(message, frame);
  return frame;
}

function untilReplied(services: PlatformServices, route: Route, call: Call<Endpoint>, { raw }: FastifyReply) {
  const { connection, live } = keepAdmitting(services, route, call);
  whenReplyIsOver(call.request.raw, raw, () => connection.abort());
  return live;
}

/** A transfer can last for hours, so it is cut off when its caller loses access. */
function whileAdmitted(
  services: PlatformServices,
  route: Route,
  call: Call<Endpoint>,
  reply: FastifyReply,
): RawCall<Endpoint> {
  if (isPublic(route.endpoint.access)) return { ...call, insist: (rule) => void rule(call) };
  const live = untilReplied(services, route, call, reply);
  live.closed.addEventListener('abort', () => live.closed.reason instanceof ApiError && reply.raw.destroy());
  return live;
}

export function registerRoute(app: FastifyInstance, services: PlatformServices, route: Route) {
  const { endpoint } = route;
  const common = {
    method: endpoint.method,
    url: `/api/${endpoint.path.replaceAll(/\{(\w+)\}/g, ':$1')}`,
    schema: describe(route),
    bodyLimit: endpoint.maxBodyBytes,
    ...metered(services, route, route.isCommand ? COMMANDS : ALLOWANCES[route.transport]),
  };

  switch (route.transport) {
    case 'json':
      return app.route({
        ...common,
        async handler(request, reply) {
          const output = await admit(services, route, request, (call) =>
            route.isCommand
              ? route.handler(services, untilReplied(services, route, call, reply), reply)
              : route.handler(services, call, reply),
          );
          const result = { result: 'success' };
          if (!hasLongText(output ?? {})) return Object.assign(result, output);
          return reply
            .type(JSON_TYPE)
            .send(jsonInPieces(Object.assign(result, endpoint.output.encode(output))));
        },
      });

    case 'raw':
      return app.register((scope, _options, done) => {
        scope.removeAllContentTypeParsers();
        scope.addContentTypeParser('*', (_request, _body, parsed) => parsed(null));
        scope.route({
          ...common,
          handler: async (request, reply) =>
            admit(services, route, request, (call) =>
              route.handler(services, whileAdmitted(services, route, call, reply), reply),
            ),
        });
        done();
      });

    case 'stream':
      return app.route({
        ...common,
        exposeHeadRoute: false,
        async handler(request, reply) {
          const call = await admit(services, route, request, (admitted) => admitted);
          const response = reply.hijack().raw;
          if (response.destroyed) return;
          const write = (text: string | Buffer) => {
            if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
            else if (!response.writableEnded) response.write(text);
          };
          const { connection, live } = keepAdmitting(services, route, call, () => write(':\n\n'));
          whenReplyIsOver(request.raw, response, () => connection.abort());
          connection.signal.addEventListener('abort', () => {
            const reason: unknown = connection.signal.reason;
            if (reason instanceof ApiError)
              write(
                `event: end\ndata: ${JSON.stringify({ code: reason.code, message: reason.message })}\n\n`,
              );
            response.end();
          });
          response.writeHead(200, {
            'content-type': 'text/event-stream',
            'cache-control': 'no-store',
            'x-accel-buffering': 'no',
          });
          write('retry: 2000\n\n');
          const end = (reason: ApiError) => connection.abort(reason);
          whenReplyIsOver(
            request.raw,
            response,
            services.traffic.hold({ endpoint, end, cut: () => response.destroy() }),
          );
          if (connection.signal.aborted) return;
          const send = (message: unknown) => write(frameOf(message as object));
          try {
            await route.handler(services, { ...live, send });
          } catch (error) {
            connection.abort(asApiError(error, request.log));
          }
        },
      });

    case 'socket': {
      const sockets = socketsUpTo(services.config.maxConnections);
      const admitted = new WeakMap<FastifyRequest, Call<Endpoint>>();
      return app.route({
        ...common,
        // Before the upgrade, so that a refusal is an ordinary HTTP reply.
        preHandler: async (request) =>
          admit(services, route, request, (call) => void admitted.set(request, call)),
        handler() {
          throw new ApiError('invalid_input', 'This address takes a WebSocket');
        },
        async wsHandler(socket, request) {
          const call = admitted.get(request);
          if (!call) return socket.close(POLICY_VIOLATION);
          const send = (message: unknown) => socket.send(JSON.stringify(message));
          const { connection, live } = keepAdmitting(services, route, call, () => socket.ping());
          socket.on('close', () => connection.abort());
          // Every ping is answered, whether or not its sender reads.
          socket.on('ping', () => socket.bufferedAmount > MAX_BACKLOG_BYTES && socket.terminate());
          connection.signal.addEventListener('abort', () => {
            const reason: unknown = connection.signal.reason;
            if (reason instanceof ApiError)
              send({ type: 'error', code: reason.code, message: reason.message });
            socket.close(services.traffic.isStopping() ? GOING_AWAY : undefined);
          });
          const end = (reason: ApiError) => connection.abort(reason);
          socket.on('close', services.traffic.hold({ endpoint, end, cut: () => socket.terminate() }));
          if (connection.signal.aborted) return;
          try {
            // After the upgrade, since a browser hides why one was refused.
            if (call.actor)
              socket.once('close', services.traffic.allowances.claim(sockets, callerOf(call.actor)));
            await route.handler(services, { ...live, send }, socket);
          } catch (error) {
            if (!connection.signal.aborted) connection.abort(asApiError(error, request.log));
          }
        },
      });
    }
  }
}
