import { ApiError } from '../../errors.ts';
import { refusedPassword } from './endpoints.ts';

/** IronRDP's kinds of error. Its package does not export them. */
const [WRONG_PASSWORD, LOGON_FAILURE, ACCESS_DENIED] = [1, 2, 3];

/** What the RDP client threw, in plain words. */
export function rdpFailureOf(error: unknown, username: string) {
  const kind = (error as { kind?: () => number } | undefined)?.kind?.();
  if (kind === WRONG_PASSWORD || kind === LOGON_FAILURE)
    return new ApiError('system_refused', refusedPassword(username));
  if (kind === ACCESS_DENIED) return new ApiError('system_refused', `${username} may not sign in over RDP`);
  return new ApiError('system_unreachable', 'The connection to the desktop was lost');
}
