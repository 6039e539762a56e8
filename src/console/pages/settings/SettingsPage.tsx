import { Stack } from '@mantine/core';
import { useUser } from '../../api/user.ts';
import { AwsSettingsPanel } from '../../hosts/aws/AccountPanel.tsx';
import { ApiKeysPanel } from '../../people/account/ApiKeysPanel.tsx';
import { DeleteAccountPanel } from '../../people/account/DeleteAccountPanel.tsx';
import { ProfilePanel } from '../../people/account/ProfilePanel.tsx';
import { SecurityPanel } from '../../people/account/SecurityPanel.tsx';
import { SignInsPanel } from '../../people/account/SignInsPanel.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';

export function SettingsPage() {
  const { Platform, Customer, abilities } = useUser();
  return (
    <>
      <PageHeader title="Settings" />
      <Stack maw="var(--form-width)">
        <ProfilePanel />
        {Platform === 'own' && <SecurityPanel />}
        {abilities.canConnectAws && <AwsSettingsPanel />}
        <SignInsPanel />
        <ApiKeysPanel />
        {Customer.product === 'community' && <DeleteAccountPanel />}
      </Stack>
    </>
  );
}
