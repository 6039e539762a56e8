import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { type Client, createClient } from '../../contract/client.ts';
import type { OutputOf } from '../../contract/endpoint.ts';
import { ApiError, type ErrorCode } from '../../contract/errors.ts';
import { BROWSER_KEY_HEADER } from '../../contract/people/auth/browser-key.ts';
import { getUserInfo } from '../../contract/people/auth/endpoints.ts';
import { SHOWN_USER_HEADER } from '../../contract/people/auth/shown-user.ts';
import { browserKey } from './browser-key.ts';
import { reloadAsNewUser } from './same-sign-in.ts';

const shownUser = () => queryClient.getQueryData<OutputOf<typeof getUserInfo>>([getUserInfo.path, {}]);

/** With these, the server refuses a call whose cookie another page has set, or has become someone else's. */
export function identityHeaders(): Record<string, string> {
  const user = shownUser();
  return { [BROWSER_KEY_HEADER]: browserKey(), ...(user && { [SHOWN_USER_HEADER]: user.Profile.UserId }) };
}

export function noticeOtherUser(error: unknown): never {
  if (hasCode(error, 'other_user')) reloadAsNewUser();
  throw error;
}

// Under a parent platform, the server builds the way back from sign-in out of `x-referrer`.
const client = createClient({ headers: () => ({ 'x-referrer': location.href, ...identityHeaders() }) });

export const call: Client = (endpoint, input, options) =>
  client(endpoint, input, options).catch(noticeOtherUser);

export const socketAddress = (url: string) => location.origin.replace(/^http/, 'ws') + url;

export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is ApiError =>
  error instanceof ApiError && codes.includes(error.code);

/** Loads the sign-in page afresh, which leaves nothing of the last user in memory. */
export function leaveForSignIn(returnTo?: string) {
  location.assign(returnTo ? `/signin?${new URLSearchParams({ returnTo }).toString()}` : '/signin');
}

let leaving = false;

/** Acts once, so that someone who stays for their unsaved work can sign in from another tab and save it. */
function noticeEndedSignIn(error: Error) {
  if (leaving || !shownUser() || !hasCode(error, 'unauthenticated', 'unlicensed')) return;
  leaving = true;
  if (error.onward.authorizationUrl) location.assign(error.onward.authorizationUrl);
  else leaveForSignIn(location.pathname + location.search);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeEndedSignIn, onSuccess: () => (leaving = false) }),
  mutationCache: new MutationCache({ onError: noticeEndedSignIn }),
  defaultOptions: {
    // The server is often this very machine, so the browser's idea of "offline" says nothing about it.
    queries: {
      networkMode: 'always',
      staleTime: 30_000,
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError),
    },
    mutations: { networkMode: 'always' },
  },
});
