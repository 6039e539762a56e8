import type { Invite } from '../../../contract/people/users/entities.ts';
import { openDialog } from '../../ui/dialog.tsx';
import { toast } from '../../ui/toast.ts';
import { TemporaryPasswords } from './TemporaryPasswords.tsx';

/** Says that the mail has gone, or else shows the password to hand over. */
export function showInvite(invite: Invite) {
  if (!invite.temporaryPassword) return toast.info(`Invite sent to ${invite.email}`);
  openDialog({
    title: 'Invitation',
    wide: true,
    content: () => <TemporaryPasswords invites={[invite]} />,
  });
}
