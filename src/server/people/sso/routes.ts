import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { returnAddress } from '../../../contract/people/auth/return-to.ts';
import * as api from '../../../contract/people/auth/sso.ts';
import { auditAs, auditFailure } from '../../platform/http/audit.ts';
import { markUnlicensed } from '../../platform/http/credentials.ts';
import { type Feature, handle, handleRaw } from '../../platform/http/routes.ts';
import { clearSealedCookie, readSealedCookie, setSealedCookie } from '../../platform/http/sealed-cookies.ts';
import { hashToken } from '../../platform/ids.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { askParent, hasParentPlatform, parentUnavailable } from '../auth/parent-platform.ts';
import { answer, authenticate, type Progress, startChallenge } from '../auth/welcome.ts';
import { accountOf, followParent, personOf } from './identities.ts';
import { beginAuthorization, type Checks, finishAuthorization, SsoError } from './provider.ts';
import { vouchForKeyHolders } from './vouch.ts';

type Attempt = Checks & { returnTo: string; browserKey?: string };

/** One cookie for each attempt, since several tabs may find their sign-in ended at the same moment. */
const attemptCookie = (state: string) => ({
  name: `sso_${hashToken(state).slice(0, 12)}`,
  path: '/api/auth/sso/callback',
  seconds: 15 * 60,
});

const signInPage = ({ config }: PlatformServices, search: Record<string, string>) =>
  `${config.url}/signin?${new URLSearchParams(search).toString()}`;

function afterFailure(services: PlatformServices, reply: FastifyReply, error: unknown, returnTo: string) {
  if (!(error instanceof SsoError)) throw error;
  services.log.warn({ err: error }, 'A single sign-on failed');
  auditFailure(reply.request, error.failure);
  if (error.failure !== 'unlicensed' || !hasParentPlatform(services.config))
    return signInPage(services, { failure: error.failure, returnTo });
  markUnlicensed(services.config, reply);
  return returnTo;
}

/** Gives the address to send the browser to, as {@link finish} does. */
async function start(
  services: PlatformServices,
  reply: FastifyReply,
  wanted: { returnTo?: string; browserKey?: string },
) {
  const returnTo = returnAddress(wanted.returnTo, services.config.url);
  try {
    const { url, checks } = await beginAuthorization(services.config);
    const attempt: Attempt = { ...checks, returnTo, browserKey: wanted.browserKey };
    setSealedCookie(services, reply, attemptCookie(checks.state), JSON.stringify(attempt));
    return url;
  } catch (error) {
    return afterFailure(services, reply, error, returnTo);
  }
}

async function signIn(services: PlatformServices, reply: FastifyReply, attempt: Attempt) {
  const { config } = services;
  const { search } = new URL(reply.request.url, config.url);
  const person = personOf(config, await finishAuthorization(config, search, attempt));
  const underParent = hasParentPlatform(config);

  const { progress, changed } = await services.db.transaction().execute(async (tx) => {
    const { userId, accessLost } = await accountOf(services, tx, person);
    auditAs(reply.request, userId);
    const roleChanged = underParent && (await followParent(tx, userId, person, services.now()));
    const user = await tx
      .selectFrom('users')
      .select('isMfaEnabled')
      .where('id', '=', userId)
      .executeTakeFirstOrThrow();
    // The provider is another first factor, not a way around the second. Under a parent, MFA is the parent's.
    const next: Progress =
      user.isMfaEnabled && !underParent
        ? await startChallenge(services, tx, userId, 'totpRequired')
        : await authenticate(services, tx, reply, userId);
    return { progress: next, changed: accessLost || roleChanged ? [userId] : [] };
  });
  if (changed.length > 0) services.authenticator.accessChanged(changed);
  return answer(services, reply, progress, attempt.browserKey).outcome;
}

async function finish(services: PlatformServices, reply: FastifyReply, state: string) {
  const cookie = attemptCookie(state);
  const stored = readSealedCookie(services, reply.request, cookie);
  if (!stored)
    return afterFailure(services, reply, new SsoError('expired'), returnAddress('', services.config.url));
  clearSealedCookie(services, reply, cookie);

  const attempt = JSON.parse(stored) as Attempt;
  const { returnTo } = attempt;
  try {
    const outcome = await signIn(services, reply, attempt);
    return outcome === 'authenticated' ? returnTo : signInPage(services, { step: 'totp', returnTo });
  } catch (error) {
    return afterFailure(services, reply, error, returnTo);
  }
}

function assertProvider({ config }: PlatformServices) {
  if (!config.oidcIssuer) throw new ApiError('wrong_state', 'Single sign-on is not set up');
}

const parentLabs = z.object({
  labs: z.array(z.object({ id: z.union([z.string(), z.number()]).transform(String), title: z.string() })),
});

export const sso: Feature = {
  jobs: [vouchForKeyHolders],
  routes: [
    handleRaw(api.startSso, async (services, { input }, reply) => {
      assertProvider(services);
      return reply.redirect(await start(services, reply, input));
    }),

    handleRaw(api.finishSso, async (services, { input }, reply) => {
      assertProvider(services);
      return reply.redirect(await finish(services, reply, input.state));
    }),

    handle(api.searchParentLabs, async (services, { input }) => {
      const { parentLabsUrl } = services.config;
      if (!parentLabsUrl) throw new ApiError('wrong_state', 'No parent platform offers labs');
      const url = new URL(parentLabsUrl);
      url.searchParams.set('query', input.query);
      const found = await askParent(services, url, parentLabs);
      if (!found) throw parentUnavailable();
      return found;
    }),
  ],
};
