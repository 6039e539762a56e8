import { signOut } from '../../../contract/people/auth/endpoints.ts';
import { call, hasCode, leaveForSignIn } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { confirm } from '../../ui/confirm.tsx';
import { abandonUnsavedWork } from '../../ui/unsaved-work.ts';

// Not an action: reading the page again would notice the ended sign-in, and bring the next user back to it.
async function endSignIn() {
  try {
    await call(signOut, {});
  } catch (error) {
    if (!hasCode(error, 'unauthenticated')) return reportFailure(error, 'Failed to sign out');
  }
  abandonUnsavedWork();
  leaveForSignIn();
}

export const askToSignOut = () =>
  confirm({
    title: 'Sign Out',
    message: 'Are you sure you want to sign out?',
    confirmLabel: 'Sign Out',
    onConfirm: endSignIn,
  });
