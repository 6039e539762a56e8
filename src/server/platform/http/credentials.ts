import type { IncomingMessage } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import { BROWSER_KEY_HEADER, browserKeyField } from '../../../contract/people/auth/browser-key.ts';
import { SHOWN_USER_HEADER } from '../../../contract/people/auth/shown-user.ts';
import { ssoAddress } from '../../../contract/people/auth/sso.ts';
import type { Config } from '../config.ts';

const isHttps = (config: Config) => config.url.startsWith('https:');

/**
 * Browsers share cookies between ports, and so would two installations on one machine.
 * They take a `__Host-` cookie from this very host alone, so an app on a sibling name cannot plant one.
 */
export const cookieName = (config: Config) => `${isHttps(config) ? '__Host-' : ''}tiltyard_${config.port}`;

/** A `__Host-` cookie cannot be kept to a path. */
export const cookieOptions = (config: Config, path = '/') =>
  ({ path: isHttps(config) ? '/' : path, httpOnly: true, sameSite: 'lax', secure: isHttps(config) }) as const;

export const browserKeyOf = ({ headers }: FastifyRequest) =>
  browserKeyField.parse(headers[BROWSER_KEY_HEADER]);

export function setSessionCookie(
  config: Config,
  reply: FastifyReply,
  { token, expiresAt }: { token: string; expiresAt: Date },
  browserKey: string | undefined,
) {
  const value = browserKey ? `${token}.${browserKey}` : token;
  reply.setCookie(cookieName(config), value, { ...cookieOptions(config), expires: expiresAt });
}

export function clearSessionCookie(config: Config, reply: FastifyReply) {
  reply.clearCookie(cookieName(config), cookieOptions(config));
}

/** The request's own host counts too, so that the console works through an SSH tunnel or under another name. */
function isOwnOrigin(config: Config, request: FastifyRequest, origin: string) {
  return origin === config.url || (URL.canParse(origin) && new URL(origin).host === request.headers.host);
}

/** A picture, a script or a frame has no `Origin`, and SameSite lets a sibling name or port send cookies with it. */
export const isFromAnotherPage = ({ headers }: IncomingMessage) =>
  ['same-site', 'cross-site'].includes(String(headers['sec-fetch-site'])) &&
  headers['sec-fetch-dest'] !== 'document';

export const bearerOf = ({ headers }: FastifyRequest) =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

/** A browser's tabs share their cookie, so one that still shows the last user would act as the new one. */
export function assertShownUser({ headers }: FastifyRequest, userId: string) {
  if ((headers[SHOWN_USER_HEADER] ?? userId) !== userId)
    throw new ApiError('other_user', 'Someone else has signed in with this browser. Reload the page');
}

/** The caller's token. Another site can make a browser send its cookie, so that needs the origin to be ours. */
export function tokenOf(config: Config, request: FastifyRequest) {
  const bearer = bearerOf(request);
  if (bearer) return bearer;

  const { origin } = request.headers;
  if (origin !== undefined && !isOwnOrigin(config, request, origin)) {
    throw new ApiError(
      'bad_origin',
      `This request came from another site. Open the console at ${config.url}`,
    );
  }
  const name = cookieName(config);
  // One planted for a longer path comes first, and would sign this browser in as whoever planted it.
  const named = (request.headers.cookie ?? '')
    .split(';')
    .filter((pair) => pair.trim().startsWith(`${name}=`));
  if (named.length > 1)
    throw new ApiError(
      'bad_origin',
      "Another page has set a cookie in the console's name. Clear this site's cookies",
    );
  const [token, boundKey] = request.cookies[name]?.split('.') ?? [];
  const sentKey = browserKeyOf(request);
  // Without that setting apps are under `.localhost`, which shares no cookies.
  const isPlanted = config.appsUrl && sentKey && sentKey !== boundKey;
  return isPlanted || isFromAnotherPage(request.raw) ? undefined : token;
}

/** Stands in the place of a session's token. It opens nothing, so it need not be secret. */
const UNLICENSED = 'unlicensed';

/** Stops the console from sending someone with no account back to the provider in a loop. Soon they may try again. */
export function markUnlicensed(config: Config, reply: FastifyReply) {
  reply.setCookie(cookieName(config), UNLICENSED, { ...cookieOptions(config), maxAge: 60 });
}

/** The refusal for a caller who is not signed in. Under a parent platform it says where to go. */
export function signedOutError(config: Config, request: FastifyRequest) {
  const error = new ApiError('unauthenticated', 'Sign in to continue');
  if (!config.parentUrl) return error;
  if (request.cookies[cookieName(config)] === UNLICENSED)
    return new ApiError('unlicensed', 'You have no account here').pointingTo({
      returnToUrl: config.parentUrl,
    });

  const returnTo = request.headers['x-referrer']?.toString();
  return error.pointingTo({ authorizationUrl: config.url + ssoAddress(returnTo, browserKeyOf(request)) });
}
