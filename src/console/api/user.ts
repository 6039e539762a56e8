import { useSuspenseQuery } from '@tanstack/react-query';
import { type ParsedLocation, redirect } from '@tanstack/react-router';
import type { GlobalAbilities } from '../../contract/access.ts';
import type { OutputOf } from '../../contract/endpoint.ts';
import { ApiError } from '../../contract/errors.ts';
import { getSignInOptions, getUserInfo } from '../../contract/people/auth/endpoints.ts';
import { queryClient } from './client.ts';
import { apiQuery } from './query.ts';

export type User = OutputOf<typeof getUserInfo>;

export const signInOptionsQuery = apiQuery(getSignInOptions, {}, { topics: [] });

const userQuery = apiQuery(
  getUserInfo,
  {},
  { topics: [{ topic: 'hosting' }, { topic: 'user' }], poll: 'slow' },
);

export const useUser = () => useSuspenseQuery(userQuery).data;

/** A route's `beforeLoad`. It gives the routes below it `context.user`. */
export async function requireUser({ location }: { location: ParsedLocation }) {
  try {
    return { user: await queryClient.query({ ...userQuery, staleTime: 'static' }) };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { authorizationUrl, returnToUrl } = error.onward;
    if (authorizationUrl) throw redirect({ href: authorizationUrl, replace: true, reloadDocument: true });
    const failure = returnToUrl ? 'unlicensed' : undefined;
    const returnTo = location.href === '/labs' ? undefined : location.href;
    throw redirect({ to: '/signin', search: { returnTo, failure }, replace: true });
  }
}

/** A `beforeLoad` for pages that need an ability. The server decides; this only spares a dead end. */
export const requireAbility =
  (ability: keyof GlobalAbilities) =>
  ({ context }: { context: { user: User } }): void => {
    if (!context.user.abilities[ability]) throw redirect({ to: '/labs', replace: true });
  };
