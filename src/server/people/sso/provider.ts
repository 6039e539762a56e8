import * as oidc from 'openid-client';
import { toRequest } from '../../../contract/endpoint.ts';
import { finishSso, type SsoFailure } from '../../../contract/people/auth/sso.ts';
import type { Config } from '../../platform/config.ts';

export class SsoError extends Error {
  readonly failure: SsoFailure;

  constructor(failure: SsoFailure, cause?: unknown) {
    super(`Single sign-on failed: ${failure}`, { cause });
    this.failure = failure;
  }
}

/** What ties the provider's answer to the browser that asked. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

const PATIENCE_SECONDS = 10;

const discovered = new WeakMap<Config, oidc.Configuration>();

/** Found at the first sign-in rather than at start, so that a provider that is down does not stop the server. */
async function providerOf(config: Config) {
  const known = discovered.get(config);
  if (known) return known;
  const { oidcIssuer = '', oidcClientId = '', oidcClientSecret } = config;
  // Without TLS to vouch for the ID token, its signature has to.
  const execute = oidcIssuer.startsWith('http:')
    ? [oidc.allowInsecureRequests, oidc.enableNonRepudiationChecks]
    : [];
  const provider = await oidc
    .discovery(new URL(oidcIssuer), oidcClientId, oidcClientSecret, undefined, {
      execute,
      timeout: PATIENCE_SECONDS,
    })
    .catch((error: unknown) => {
      throw new SsoError('unavailable', error);
    });
  discovered.set(config, provider);
  return provider;
}

const callbackUrl = (config: Config) => config.url + toRequest(finishSso, {}).url;

export async function beginAuthorization(config: Config) {
  const checks: Checks = {
    state: oidc.randomState(),
    nonce: oidc.randomNonce(),
    verifier: oidc.randomPKCECodeVerifier(),
  };
  const url = oidc.buildAuthorizationUrl(await providerOf(config), {
    redirect_uri: callbackUrl(config),
    scope: config.oidcScopes,
    state: checks.state,
    nonce: checks.nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
    code_challenge_method: 'S256',
  });
  return { url: url.href, checks };
}

async function exchange(provider: oidc.Configuration, callback: URL, checks: Checks) {
  const tokens = await oidc.authorizationCodeGrant(provider, callback, {
    expectedState: checks.state,
    expectedNonce: checks.nonce,
    pkceCodeVerifier: checks.verifier,
  });
  const claims = tokens.claims();
  if (!claims) throw new Error('The provider sent no ID token');
  // Some providers put the profile in the ID token, and others only at this endpoint.
  if (!provider.serverMetadata().userinfo_endpoint) return claims;
  const profile = await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub);
  // An address and the word that it is verified must come from the same place.
  const { email, email_verified } = claims.email === undefined ? profile : claims;
  return { ...profile, ...claims, email, email_verified };
}

/** A failed `fetch` is a TypeError. */
const isUnreachable = (error: unknown) =>
  error instanceof TypeError || (error instanceof oidc.ClientError && error.code === 'OAUTH_TIMEOUT');

/** Trades the code in the callback's query for what the provider says of the person. */
export async function finishAuthorization(
  config: Config,
  query: string,
  checks: Checks,
): Promise<oidc.IDToken> {
  const provider = await providerOf(config);
  return exchange(provider, new URL(callbackUrl(config) + query), checks).catch((error: unknown) => {
    throw new SsoError(isUnreachable(error) ? 'unavailable' : 'refused', error);
  });
}
