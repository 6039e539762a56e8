import type { FastifyReply, FastifyRequest } from 'fastify';
import { ssoAddress } from '../../contract/auth/sso.ts';
import { ApiError } from '../../contract/errors.ts';
import type { Config } from '../platform/config.ts';
import { browserKeyOf, cookieName, cookieOptions } from '../platform/http/credentials.ts';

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
