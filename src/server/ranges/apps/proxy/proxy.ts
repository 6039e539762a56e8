// Serves every request whose origin is an app's. None of them reaches the console or the API.
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { createServer } from 'node:net';
import { ApiError, errorStatus } from '../../../../contract/errors.ts';
import { messageOf } from '../../../../os/errors.ts';
import type { Config } from '../../../platform/config.ts';
import { isFromAnotherPage } from '../../../platform/http/credentials.ts';
import { asApiError } from '../../../platform/http/failures.ts';
import { StartError } from '../../../platform/start-error.ts';
import type { RangeServices } from '../../services.ts';
import { ownPorts, publicOriginOf } from '../origins.ts';
import { ENTRANCE, notConnected, redeemTicket } from '../sessions.ts';
import { carry, isUpgrade } from './exchange.ts';
import { sessionCookie, sessionTokenIn } from './headers.ts';
import { restOf } from './passage.ts';
import { createVisits } from './visits.ts';

const escaped = (text: string) => text.replaceAll(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const page = (message: string, consoleUrl: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>The app did not open · Tiltyard</title>
<style>
  body { display: grid; place-content: center; min-height: 90vh; margin: 0 1.5rem; font: 15px/1.5 system-ui }
  h1 { margin: 0; font-size: 1.25rem }
  p { max-width: 52ch; margin: 0.5rem 0 1.5rem }
  a { padding: 0.5rem 0.875rem; border-radius: 6px; background: #f2c230; color: #0c0d10; font-weight: 550; text-decoration: none }
</style>
<main>
  <h1>The app did not open</h1>
  <p>${escaped(message)}</p>
  <a href="${escaped(consoleUrl)}">Back to Tiltyard</a>
</main>
</html>
`;

/** The proxy's own page, for someone who expected the app's. */
function showRefusal(response: ServerResponse, { code, message }: ApiError, consoleUrl: string) {
  const body = page(message, consoleUrl);
  response
    .writeHead(errorStatus[code], {
      'content-type': 'text/html; charset=utf-8',
      'content-length': Buffer.byteLength(body),
      'cache-control': 'no-store',
    })
    .end(body);
}

/** Apps are often of one site, so SameSite does not keep one from using another's cookie. */
function assertOwnPage(request: IncomingMessage, publicOrigin: string) {
  const { origin = publicOrigin } = request.headers;
  // Any form says `null` under `Referrer-Policy: no-referrer`, the app's own and its neighbour's alike.
  const ownForm = origin === 'null' && (request.headers['sec-fetch-site'] ?? 'same-origin') === 'same-origin';
  if (isFromAnotherPage(request) || (origin !== publicOrigin && !ownForm))
    throw new ApiError('bad_origin', 'This request came from another site');
}

export function createAppProxy(services: RangeServices) {
  const { config, log, now } = services;
  const sharesHost = config.appsUrl?.kind === 'ports';
  const visits = createVisits(services);

  async function enter(request: IncomingMessage, response: ServerResponse, publicOrigin: string) {
    const ticket = new URL(request.url ?? '', publicOrigin).searchParams.get('ticket') ?? '';
    const { token, url } = await redeemTicket(services, publicOrigin, ticket);
    response
      .writeHead(303, {
        location: publicOrigin + restOf(new URL(url)),
        'set-cookie': sessionCookie(publicOrigin, token),
        'cache-control': 'no-store',
      })
      .end();
  }

  async function serve(request: IncomingMessage, response: ServerResponse, publicOrigin: string) {
    if (request.method === 'GET' && request.url?.startsWith(`${ENTRANCE}?`))
      return enter(request, response, publicOrigin);
    assertOwnPage(request, publicOrigin);
    if (sharesHost && request.headers['service-worker'])
      throw new ApiError('forbidden', 'A service worker would outlive this app on its port');

    const token = sessionTokenIn(request.headers.cookie, publicOrigin);
    if (!token) throw notConnected();
    const visit = visits.of(token);
    return visit.serve((admission) => {
      const { session } = admission;
      if (session.publicOrigin !== publicOrigin || session.expiresAt <= now()) throw notConnected();
      return carry(services, { request, response, visit, admission, passage: { ...session, sharesHost } });
    });
  }

  return {
    /** Whether the request is for an app. If so, it is now the proxy's to answer. */
    take: (request: IncomingMessage, response: ServerResponse) => {
      const publicOrigin = publicOriginOf(config.appsUrl, request);
      if (!publicOrigin) return false;
      const { socket } = request;
      if (isUpgrade(request)) response.on('finish', () => socket.destroySoon());
      serve(request, response, publicOrigin).catch((error: unknown) => {
        if (response.headersSent || socket.destroyed) socket.destroy();
        else showRefusal(response, asApiError(error, log), config.url);
      });
      return true;
    },

    close: () => visits.endAll(),
  };
}

/** Opens the block of ports, if there is one. Their connections join the main port's, and end with those. */
export async function listenForApps(
  { host, appsUrl }: Config,
  main: Server,
  defer: (undo: () => void) => void,
) {
  for (const port of ownPorts(appsUrl)) {
    const listener = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
      main.emit('connection', socket),
    );
    await once(listener.listen(port, host), 'listening').catch((error: unknown) => {
      throw new StartError(`TILTYARD_APPS_URL: port ${port} cannot be opened. ${messageOf(error)}`);
    });
    defer(() => void listener.close());
  }
}
