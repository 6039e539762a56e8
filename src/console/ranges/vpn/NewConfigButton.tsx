import { TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { createVpnConfig } from '../../../contract/ranges/vpn/endpoints.ts';
import { type VpnConfig, vpnLimitProblem } from '../../../contract/ranges/vpn/entities.ts';
import { useApiForm } from '../../api/form.ts';
import { useUser } from '../../api/user.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { ACCESS_NAMES, TYPE_NAMES } from './wording.ts';

const ACCESS_CHOICES = [
  { value: 'user', label: ACCESS_NAMES.user, detail: 'Starts where attackers do' },
  { value: 'admin', label: ACCESS_NAMES.admin, detail: 'Reaches every subnet by default' },
];

const TYPE_CHOICES = [
  { value: 'UNIX', label: TYPE_NAMES.UNIX, detail: 'Also for macOS' },
  { value: 'WINDOWS', label: TYPE_NAMES.WINDOWS, detail: 'OpenVPN GUI or Connect' },
];

function NewConfigForm({ range, close }: { range: Range; close: () => void }) {
  const certType: VpnConfig['Type'] = navigator.userAgent.includes('Windows') ? 'WINDOWS' : 'UNIX';
  const form = useApiForm(createVpnConfig, {
    initialValues: { custName: '', certType, certAccess: 'user' as const },
    toInput: (values) => ({ ...values, vpcId: range.VpcId }),
    failure: 'Failed to create VPN config',
    success: (_reply, { custName }) => `Created the VPN config ${custName}`,
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Create" onCancel={close}>
      <TextInput
        label="Name"
        description="A config connects one device at a time, so name it after the device."
        data-autofocus
        {...form.getInputProps('custName')}
      />
      {range.abilities.canCreateAdminConfig && (
        <ChoiceCards label="Access" choices={ACCESS_CHOICES} {...form.getInputProps('certAccess')} />
      )}
      <ChoiceCards label="Operating system" choices={TYPE_CHOICES} {...form.getInputProps('certType')} />
    </Form>
  );
}

export function NewConfigButton({ range }: { range: Range }) {
  const { Limits } = useUser();
  const title = range.abilities.canCreateAdminConfig ? 'New VPN config' : 'New Attacker VPN config';
  return (
    <ActionButton
      variant="filled"
      icon={IconPlus}
      disabledReason={vpnLimitProblem(range.VPNConfigs.length, Limits.CertLimit)}
      onClick={() => openDialog({ title, content: (close) => <NewConfigForm range={range} close={close} /> })}
    >
      New VPN Config
    </ActionButton>
  );
}
