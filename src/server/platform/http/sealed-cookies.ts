import type { FastifyReply, FastifyRequest } from 'fastify';
import type { PlatformServices } from '../services.ts';
import { cookieName, cookieOptions } from './credentials.ts';

/** Something that a browser keeps for the server, and can neither read nor forge. */
interface SealedCookie {
  name: string;
  path: string;
  seconds: number;
}

interface Contents {
  /** So that nothing else sealed with this key can pass for the cookie. */
  cookie: string;
  expires: number;
  value: string;
}

const fullName = ({ config }: PlatformServices, { name }: SealedCookie) => `${cookieName(config)}_${name}`;

export function setSealedCookie(
  services: PlatformServices,
  reply: FastifyReply,
  cookie: SealedCookie,
  value: string,
) {
  const { name, path, seconds } = cookie;
  const contents: Contents = { cookie: name, expires: services.now().getTime() + seconds * 1000, value };
  reply.setCookie(fullName(services, cookie), services.secrets.seal(JSON.stringify(contents)), {
    ...cookieOptions(services.config, path),
    maxAge: seconds,
  });
}

export function readSealedCookie(services: PlatformServices, request: FastifyRequest, cookie: SealedCookie) {
  const sealed = request.cookies[fullName(services, cookie)];
  if (!sealed) return undefined;
  try {
    const contents = JSON.parse(services.secrets.open(sealed)) as Contents;
    return contents.cookie === cookie.name && contents.expires > services.now().getTime()
      ? contents.value
      : undefined;
  } catch {
    return undefined;
  }
}

export function clearSealedCookie(services: PlatformServices, reply: FastifyReply, cookie: SealedCookie) {
  reply.clearCookie(fullName(services, cookie), cookieOptions(services.config, cookie.path));
}
