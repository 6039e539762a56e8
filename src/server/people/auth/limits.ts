// A class shares one address, and its students know their teacher's email. So the limits by address are wide,
// the tight ones are by account, and a browser that has signed in to an account before is counted apart.
import type { FastifyReply, FastifyRequest } from 'fastify';
import { readSealedCookie, setSealedCookie } from '../../platform/http/sealed-cookies.ts';
import type { Charge, RateLimit } from '../../platform/rate-limits.ts';
import type { PlatformServices } from '../../platform/services.ts';

const MINUTE = 60;
const HOUR = 60 * MINUTE;

const passwords = (count: number, seconds: number): RateLimit => ({
  what: 'wrong passwords',
  count,
  seconds,
});

const passwordsFromAddress = passwords(2000, 10 * MINUTE);
const passwordsForAccount = passwords(100, HOUR);
const passwordsForAccountFromAddress = passwords(10, 15 * MINUTE);
const passwordsFromKnownBrowser = passwords(10, 15 * MINUTE);

export const currentPasswords = passwords(10, 15 * MINUTE);
export const mfaCodes: RateLimit = { what: 'wrong codes', count: 10, seconds: 15 * MINUTE };
export const resetCodesFromAddress: RateLimit = { what: 'wrong codes', count: 1000, seconds: 10 * MINUTE };

const mailsForRecipient: RateLimit = { what: 'emails to this address', count: 5, seconds: HOUR };
const mailsFromAddress: RateLimit = { what: 'requests for email', count: 500, seconds: HOUR };

/** For mail that anyone can ask for without signing in. */
export const mailCharges = (request: FastifyRequest, email: string): Charge[] => [
  [mailsFromAddress, request.ip],
  [mailsForRecipient, email],
];

const KNOWN_BROWSER = { name: 'known', path: '/api/auth', seconds: 365 * 24 * HOUR };

export const isKnownBrowser = (services: PlatformServices, request: FastifyRequest, email: string) =>
  readSealedCookie(services, request, KNOWN_BROWSER) === email;

export function passwordCharges(
  services: PlatformServices,
  request: FastifyRequest,
  email: string,
): Charge[] {
  if (isKnownBrowser(services, request, email)) return [[passwordsFromKnownBrowser, email]];
  return [
    [passwordsFromAddress, request.ip],
    [passwordsForAccountFromAddress, `${email} ${request.ip}`],
    [passwordsForAccount, email],
  ];
}

/** The caller has proved that the account is theirs, so earlier guesses no longer count against them. */
export async function trustCaller(services: PlatformServices, reply: FastifyReply, email: string) {
  setSealedCookie(services, reply, KNOWN_BROWSER, email);
  await services.limiter.forget(passwordsFromKnownBrowser, email);
  await services.limiter.forget(passwordsForAccountFromAddress, `${email} ${reply.request.ip}`);
}
