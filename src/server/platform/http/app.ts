import type { IncomingMessage, ServerResponse } from 'node:http';
import cookie from '@fastify/cookie';
import fastifyStatic from '@fastify/static';
import websocket from '@fastify/websocket';
import Fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyReply,
  LogController,
} from 'fastify';
import { serializerCompiler } from 'fastify-type-provider-zod';
import { ApiError, errorStatus } from '../../../contract/errors.ts';
import { PLAYERS } from '../../../contract/ranges/documents/players.ts';
import { packagePath } from '../../../os/package-root.ts';
import type { Config } from '../config.ts';
import type { PlatformServices } from '../services.ts';
import { shuttingDown } from '../traffic.ts';
import { asApiError } from './failures.ts';
import { MAX_BODY_BYTES } from './metering.ts';
import { serveOpenApi } from './openapi.ts';
import { registerRoute } from './register.ts';
import type { Route } from './routes.ts';

const A_YEAR = 365 * 24 * 60 * 60;

const PAGE_POLICY = [
  "default-src 'none'",
  // The RDP client is WebAssembly, which it fetches from a `data:` address.
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self' data:",
  // xterm writes style tags and attributes, and takes no nonce.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  // A document may show another site's picture or video once its reader asks. Desktops draw from `data:`.
  "img-src 'self' data: blob: https: http:",
  "media-src 'self' https: http:",
  `frame-src ${[...PLAYERS.values()].map(([, address]) => new URL(address).origin).join(' ')}`,
  "form-action 'self'",
  // Saving the network diagram as a picture resolves its fonts' addresses through a base element.
  "base-uri 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** HSTS holds for every port of a name, so it would shut out apps that are served there over plain HTTP. */
function canInsistOnHttps({ url, appsUrl }: Config) {
  const { protocol, hostname } = new URL(url);
  const plainAppsBeside =
    appsUrl?.kind === 'ports' && appsUrl.protocol === 'http:' && appsUrl.hostname === hostname;
  return protocol === 'https:' && !plainAppsBeside;
}

/** Gives the headers that a reply from the console's origin starts with, by the address that was asked for. */
export function standardHeaders(config: Config) {
  const common = {
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    ...(canInsistOnHttps(config) && { 'strict-transport-security': `max-age=${A_YEAR}` }),
  };
  const data = { ...common, 'content-security-policy': "default-src 'none'; frame-ancestors 'none'" };
  const page = {
    ...common,
    'content-security-policy': PAGE_POLICY,
    // Join links and scoreboards have their secret in the address.
    'referrer-policy': 'same-origin',
    'cross-origin-opener-policy': 'same-origin',
    'permissions-policy': 'camera=(), microphone=(), geolocation=(), payment=(), usb=()',
  };
  // The console's assets have their hash in their names.
  const asset = { ...page, 'cache-control': `public, max-age=${A_YEAR}, immutable` };

  return (url: string) => {
    if (url.startsWith('/api/')) return data;
    return url.startsWith('/assets/') ? asset : page;
  };
}

function refuse(reply: FastifyReply, error: unknown) {
  const { code, message, fields, onward } = asApiError(error, reply.log);
  // An asset that is missing now may be there after an upgrade.
  reply.header('cache-control', 'no-store');
  return reply.status(errorStatus[code]).send({ result: 'error', code, message, fields, ...onward });
}

function acceptJsonOnly(app: FastifyInstance) {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
    body === '' ? done(null, {}) : parseJson(request, body, done),
  );
}

async function serveConsole(app: FastifyInstance) {
  await app.register(fastifyStatic, {
    root: packagePath('dist/console'),
    suppressWarning: true,
    cacheControl: false,
    preCompressed: true,
  });
  app.get('/api-docs', { schema: { hide: true } }, (_request, reply) => reply.redirect('/api-docs/'));
  app.setNotFoundHandler((request, reply) => {
    const isPage = ['GET', 'HEAD'].includes(request.method) && !/^\/(api|assets)\//.test(request.url);
    if (isPage) return reply.sendFile('index.html');
    throw new ApiError('not_found', `There is no ${request.method} ${request.url.split('?')[0]}`);
  });
}

/** Sees every request first, and says whether it will answer it itself. */
type Divert = (request: IncomingMessage, response: ServerResponse) => boolean;

export async function createApp(services: PlatformServices, routes: readonly Route[], divert: Divert) {
  // At the usual level Fastify would only repeat the address that the operator has just been given.
  const level = services.log.level === 'info' ? 'warn' : services.log.level;
  const log: FastifyBaseLogger = services.log.child({}, { level });
  const headersFor = standardHeaders(services.config);
  const app = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_BODY_BYTES,
    forceCloseConnections: true,
    trustProxy: services.config.trustedProxies ?? false,
    frameworkErrors: (error, request, reply) =>
      void (divert(request.raw, reply.raw) || refuse(reply.headers(headersFor(request.url)), error)),
  });

  // Input is parsed when a call is admitted, after the caller is known and with path, query and body together.
  app.setValidatorCompiler(() => () => true);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler((error, _request, reply) => refuse(reply, error));
  acceptJsonOnly(app);

  app.addHook('onRequest', (request, reply, done) => {
    if (divert(request.raw, reply.raw)) return void reply.hijack();
    reply.headers(headersFor(request.url));
    if (services.traffic.isStopping())
      return void refuse(reply.header('connection', 'close'), shuttingDown());
    services.traffic.follow(reply.raw);
    done();
  });

  await app.register(cookie);
  await app.register(websocket, { options: { maxPayload: 1024 * 1024 } });
  await serveOpenApi(app);
  await serveConsole(app);
  for (const route of routes) registerRoute(app, services, route);
  return app;
}
