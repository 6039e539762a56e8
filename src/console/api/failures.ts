import { ApiError } from '../../contract/errors.ts';
import { toast } from '../ui/toast.ts';
import { hasCode } from './client.ts';
import { showResourceLimits } from './resource-limits.tsx';

/** The server's words where it gave any. Other errors are written for programmers. */
export const messageOf = (error: unknown, fallback: string) =>
  error instanceof ApiError ? error.message : fallback;

/** Shows a failure that no field claimed. */
export function reportFailure(error: unknown, fallback: string) {
  if (hasCode(error, 'resource_limits')) showResourceLimits(error.message);
  else toast.error(messageOf(error, fallback));
}
