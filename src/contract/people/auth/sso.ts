import { z } from 'zod';
import { anyone, withAbility } from '../../access.ts';
import { get, post, toRequest } from '../../endpoint.ts';
import { nothing } from '../../fields.ts';
import { browserKeyField } from './browser-key.ts';

/** A failure travels to the sign-in page as its key, so that a link cannot put words on that page. */
export const ssoFailure = z.enum(['unavailable', 'expired', 'refused', 'unverified', 'unlicensed']);
export type SsoFailure = z.infer<typeof ssoFailure>;

export const ssoFailures: Record<SsoFailure, string> = {
  unavailable: 'The sign-in provider is not answering. Try again shortly.',
  expired: 'That sign-in took too long, or began in another browser. Try again.',
  refused: 'The sign-in provider did not sign you in.',
  unverified: 'The sign-in provider has not confirmed your email address.',
  unlicensed: 'You have no account here. Ask a manager to add you.',
};

export const startSso = get('auth/sso/start', {
  summary: 'For browsers: redirects to the OpenID Connect provider',
  access: anyone,
  input: z.object({
    returnTo: z.string().max(1500).optional().catch(undefined),
    browserKey: browserKeyField,
  }),
  output: nothing,
});

export const ssoAddress = (returnTo: string | undefined, browserKey: string | undefined) =>
  toRequest(startSso, { returnTo, browserKey }).url;

export const finishSso = get('auth/sso/callback', {
  summary: 'For browsers: where the OpenID Connect provider sends them back',
  access: anyone,
  audit: true,
  input: z.object({ state: z.string().max(200).default('') }),
  output: nothing,
});

export const searchParentLabs = post('parent/labs/search', {
  summary: "Search the parent platform's labs, for a scenario's suggested content",
  access: withAbility('canViewTeamSimScenarios'),
  audit: false,
  input: z.object({ query: z.string().trim().max(200) }),
  output: z.object({ labs: z.array(z.object({ id: z.string(), title: z.string() })) }),
});
