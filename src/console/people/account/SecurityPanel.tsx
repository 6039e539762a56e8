import { Divider, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { enableMfa } from '../../../contract/people/auth/account.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { openChangePassword } from './change-password.tsx';
import { openDisableMfa, openMfaSetup, openRenewRecoveryCodes } from './mfa.tsx';
import { useAccount } from './queries.ts';

interface RowProps {
  title: string;
  badge?: ReactNode;
  description: string;
  children: ReactNode;
}

const Row = ({ title, badge, description, children }: RowProps) => (
  <Group justify="space-between">
    <div>
      <Group gap="xs">
        <Text fw={500}>{title}</Text>
        {badge}
      </Group>
      <Text c="dimmed">{description}</Text>
    </div>
    <Group gap="xs">{children}</Group>
  </Group>
);

export function SecurityPanel() {
  const { HasPassword, isMFAEnabled, RecoveryCodesLeft } = useAccount();
  const enable = useAction(enableMfa, { failure: 'Failed to enable MFA', onSuccess: openMfaSetup });

  return (
    <Panel title="Security Settings">
      <Stack>
        <Row title="Password" description="Changing it signs you out everywhere else.">
          <ActionButton
            onClick={openChangePassword}
            disabledReason={HasPassword ? undefined : 'You use single sign-on, and have no password here'}
          >
            Change password
          </ActionButton>
        </Row>
        <Divider />
        <Row
          title="Multi-factor authentication"
          badge={
            <StatusBadge tone={isMFAEnabled ? 'success' : 'neutral'}>
              {isMFAEnabled ? 'On' : 'Off'}
            </StatusBadge>
          }
          description={
            isMFAEnabled
              ? `Signing in asks for a code from your app. Recovery codes left: ${RecoveryCodesLeft}.`
              : 'Ask for a code from an authenticator app at each sign-in.'
          }
        >
          {isMFAEnabled ? (
            <>
              <ActionButton onClick={openRenewRecoveryCodes}>New recovery codes</ActionButton>
              <ActionButton onClick={openDisableMfa}>Disable MFA</ActionButton>
            </>
          ) : (
            <ActionButton loading={enable.isPending} onClick={() => enable.mutate({})}>
              Enable MFA
            </ActionButton>
          )}
        </Row>
      </Stack>
    </Panel>
  );
}
