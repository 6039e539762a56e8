import { Group, Stack, Text } from '@mantine/core';
import { IconKey, IconMail, IconShieldOff } from '@tabler/icons-react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { reinviteUser, resetUserMfa, resetUserPassword } from '../../../contract/people/users/endpoints.ts';
import type { UserSummary } from '../../../contract/people/users/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { toast } from '../../ui/toast.ts';
import { showInvite } from './show-invite.tsx';
import { unexpected } from './wording.ts';

function ResendInvite({ user }: { user: UserSummary }) {
  const resend = useAction(reinviteUser, {
    failure: unexpected('resending the invite'),
    onSuccess: showInvite,
  });
  const sent = resend.isSuccess && !resend.data.temporaryPassword;
  return (
    <ActionButton
      icon={IconMail}
      loading={resend.isPending}
      disabledReason={sent ? 'The invite has just been sent again' : undefined}
      onClick={() => resend.mutate({ userId: user.userId })}
    >
      {sent ? 'Invite sent' : 'Resend invite'}
    </ActionButton>
  );
}

function showResetCode(email: string, { code, mailFailure, expiresAt }: OutputOf<typeof resetUserPassword>) {
  if (!code) return toast.info(`Reset code sent to ${email}`);
  openDialog({
    title: 'Reset code',
    wide: true,
    content: () => (
      <Stack>
        {mailFailure && (
          <Notice tone="warning" title="The code was not sent">
            {mailFailure}
          </Notice>
        )}
        <Text>
          {mailFailure ? 'Give' : 'No mail server is set up, so give'} this to {email} yourself. It works
          once, and is not shown again.
        </Text>
        <Facts>
          <Fact label="Code">
            <Copyable>{code}</Copyable>
          </Fact>
          <Fact label="Enter it at">
            <Copyable>{`${location.origin}/signin?step=resetcode`}</Copyable>
          </Fact>
          <Fact label="Expires">
            <Time at={expiresAt} />
          </Fact>
        </Facts>
      </Stack>
    ),
  });
}

function Resets({ user: { userId, name, email, isMFAEnabled } }: { user: UserSummary }) {
  const resetPassword = useAction(resetUserPassword, {
    failure: unexpected('issuing a reset code'),
    onSuccess: (reply) => showResetCode(email, reply),
  });
  const resetMfa = useAction(resetUserMfa, {
    failure: unexpected('turning MFA off'),
    success: `MFA is off for ${name}`,
  });
  const askAboutMfa = () =>
    confirm({
      title: `Turn MFA off for ${name}?`,
      message: 'Their password alone will sign them in. Make sure that it is really they who asked.',
      confirmLabel: 'Turn MFA off',
      danger: true,
      onConfirm: () => resetMfa.mutateAsync({ userId }),
    });
  return (
    <>
      <ActionButton
        icon={IconKey}
        loading={resetPassword.isPending}
        onClick={() => resetPassword.mutate({ userId })}
      >
        Issue reset code
      </ActionButton>
      <ActionButton
        icon={IconShieldOff}
        disabledReason={isMFAEnabled ? undefined : 'MFA is already off'}
        onClick={askAboutMfa}
      >
        Turn MFA off
      </ActionButton>
    </>
  );
}

export const SignInPanel = ({ user }: { user: UserSummary }) => (
  <Panel
    title="Sign-in"
    description={
      user.isPending
        ? 'They have not signed in yet. A new invite replaces their temporary password.'
        : 'For someone who has lost their password or their authenticator.'
    }
  >
    <Group gap="xs">{user.isPending ? <ResendInvite user={user} /> : <Resets user={user} />}</Group>
  </Panel>
);
