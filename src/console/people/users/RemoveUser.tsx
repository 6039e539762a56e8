import { IconTrash } from '@tabler/icons-react';
import { removeUsers } from '../../../contract/people/users/endpoints.ts';
import type { UserSummary } from '../../../contract/people/users/entities.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { MORE_PRIVILEGED } from './wording.ts';

const REMOVAL_LOSS =
  'Their account, permissions and API keys are deleted, and their open consoles close. Ranges that they launched stay.';

/** Gives the function that asks, and then removes. */
export function useRemoveUser({ userId, name, email }: UserSummary, onSuccess?: () => unknown) {
  const remove = useAction(removeUsers, {
    failure: 'An unexpected error occurred when removing this user, please try again.',
    success: `Removed ${email}`,
    onSuccess,
  });
  return () =>
    confirm({
      title: `Remove ${name}?`,
      message: `${email} will no longer be able to sign in. ${REMOVAL_LOSS}`,
      confirmLabel: 'Remove',
      danger: true,
      onConfirm: () => remove.mutateAsync({ userIds: [userId] }),
    });
}

export function RemoveUserButton({ user }: { user: UserSummary }) {
  return (
    <IconButton
      label={`Remove ${user.email}`}
      icon={IconTrash}
      disabledReason={user.canChange ? undefined : MORE_PRIVILEGED}
      onClick={useRemoveUser(user)}
    />
  );
}
