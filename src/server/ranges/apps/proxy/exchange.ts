// One request to an app and its answer, or one WebSocket, over a connection of its own.
import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { connect, createSecureContext } from 'node:tls';
import { ApiError } from '../../../../contract/errors.ts';
import { noSuchHost } from '../../../../contract/ranges/apps/hosts.ts';
import { dialPort } from '../../../../engine/ssh.ts';
import { providerOf } from '../../../hosts/registry/hosts.ts';
import { reachProblem, serverOf } from '../../model/apps.ts';
import type { RangeServices } from '../../services.ts';
import type { Admission } from '../sessions.ts';
import { hasLinks, headersForApp, headersForBrowser } from './headers.ts';
import { followRedirect, rewritingLinks } from './links.ts';
import { isSecure, type Passage } from './passage.ts';
import type { Visit } from './visits.ts';

const HANDSHAKE_MS = 15_000;

/** Targets are often old on purpose, and no authority vouches for a name inside a range. */
const LENIENT = {
  secureContext: createSecureContext({ minVersion: 'TLSv1', ciphers: 'DEFAULT:@SECLEVEL=0' }),
  rejectUnauthorized: false,
};

async function startTls(socket: Duplex, { hostname, host }: URL) {
  const secured = connect({ ...LENIENT, socket, servername: isIP(hostname) ? undefined : hostname });
  try {
    await once(secured, 'secureConnect', { signal: AbortSignal.timeout(HANDSHAKE_MS) });
    return secured;
  } catch {
    secured.destroy();
    throw new ApiError(
      'system_unreachable',
      `${host} does not speak HTTPS. Should its URL start with http://?`,
    );
  }
}

/** A connection to the app, from inside its range. */
async function dialApp(services: RangeServices, { range, site, session: { rangeOrigin } }: Admission) {
  const server = serverOf(site, rangeOrigin);
  const problem = reachProblem(site, rangeOrigin);
  if (!server || problem) throw new ApiError('system_unreachable', problem ?? noSuchHost(rangeOrigin));

  const url = new URL(rangeOrigin);
  const port = Number(url.port || (isSecure(rangeOrigin) ? 443 : 80));
  const socket = await dialPort(providerOf(services, range.host), range.id, server.address, port);
  return isSecure(rangeOrigin) ? startTls(socket, url) : socket;
}

const UPGRADE = ['Connection', 'Upgrade', 'Upgrade', 'websocket'];

const TEMPORARY: Partial<Record<number, number>> = { 301: 302, 308: 307 };

/** Lets go of a browser that vanished, which would otherwise hold its range on for good. */
const KEEP_ALIVE_MS = 60_000;

/** Node has then handed the connection over, and no longer ends it after the response. */
export const isUpgrade = (request: IncomingMessage) => 'upgrade' in request && request.upgrade === true;

const notHttp = ({ rangeOrigin }: Passage) =>
  new ApiError('system_unreachable', `${rangeOrigin} did not answer as a web server does`);

function ask(request: IncomingMessage, connection: Duplex, passage: Passage) {
  return new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = httpRequest({
      createConnection: () => connection,
      method: request.method,
      path: request.url,
      headers: [
        ...headersForApp(request, passage),
        ...(isUpgrade(request) ? UPGRADE : ['Connection', 'close']),
      ],
      // The connection carries nothing after this answer, so a sloppy one cannot be taken for the next.
      insecureHTTPParser: true,
    });
    outgoing.on('response', resolve);
    outgoing.on('upgrade', (answer, _connection, head) => {
      connection.unshift(head);
      resolve(answer);
    });
    for (const failure of ['error', 'close']) outgoing.on(failure, () => reject(notHttp(passage)));
    request.pipe(outgoing);
  });
}

async function tunnel(response: ServerResponse, headers: string[], connection: Duplex) {
  const browser = response.req.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  response.writeHead(101, [...headers, ...UPGRADE]).flushHeaders();
  await pipeline(browser, connection, browser);
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  visit: Visit;
  admission: Admission;
  passage: Passage;
}

async function relay({ request, response, visit, admission, passage }: Exchange, connection: Duplex) {
  const answer = await ask(request, connection, passage);
  const { statusCode = 0, headers } = answer;
  if (isUpgrade(request)) {
    if (statusCode === 101) return tunnel(response, headersForBrowser(answer, passage), connection);
    return void response.writeHead(Math.max(statusCode, 200), { 'content-length': 0 }).end();
  }
  if (statusCode < 200) throw notHttp(passage);

  const redirect = headers.location ? followRedirect(headers.location, admission.site, passage) : undefined;
  if (redirect?.movedTo) await visit.moveTo(admission, redirect.movedTo);
  // Both names are one address to the browser, so a redirect that it remembered would be a loop.
  const status = redirect?.movedTo ? (TEMPORARY[statusCode] ?? statusCode) : statusCode;
  try {
    response.writeHead(status, headersForBrowser(answer, passage, redirect?.location)).flushHeaders();
  } catch {
    throw notHttp(passage);
  }
  return hasLinks(answer) ? pipeline(answer, rewritingLinks(passage), response) : pipeline(answer, response);
}

export async function carry(services: RangeServices, exchange: Exchange) {
  const { request, response, visit, admission } = exchange;
  const connection = await dialApp(services, admission);
  // Whatever reads the connection notices a failure by its end.
  connection.on('error', () => {});
  const cut = () => connection.destroy();
  const revoke = () => request.socket.destroy();
  response.on('close', cut);
  visit.closed.addEventListener('abort', revoke);
  try {
    visit.closed.throwIfAborted();
    if (!request.socket.destroyed) await relay(exchange, connection);
  } finally {
    visit.closed.removeEventListener('abort', revoke);
    cut();
    // An app may answer before it has read an upload. The browser listens only once it has sent the rest.
    request.unpipe().resume();
  }
}
