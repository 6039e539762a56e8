import { Stack, Text, type TextInputProps } from '@mantine/core';
import { QRCodeSVG } from 'qrcode.react';
import { confirmMfa, disableMfa, renewRecoveryCodes } from '../../../contract/people/auth/account.ts';
import { useApiForm } from '../../api/form.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { CodeInput } from '../auth/CodeInput.tsx';
import { showRecoveryCodes } from './recovery-codes.tsx';

interface InDialog {
  close: () => void;
}

interface NewSecret {
  Secret: string;
  Uri: string;
}

const codeForm = { initialValues: { code: '' }, toInput: (values: { code: string }) => values };

const thenShowCodes = (close: () => void) => (reply: { RecoveryCodes: string[] }) => {
  close();
  showRecoveryCodes(reply.RecoveryCodes);
};

function SetupForm({ Secret, Uri, close }: NewSecret & InDialog) {
  const form = useApiForm(confirmMfa, {
    ...codeForm,
    failure: 'Failed to enable MFA',
    onSuccess: thenShowCodes(close),
  });
  return (
    <Form form={form} submitLabel="Enable MFA" onCancel={close}>
      <Text>Scan this with an authenticator app, then enter the code that it shows.</Text>
      <Stack align="center" gap={4}>
        <QRCodeSVG value={Uri} size={196} marginSize={4} title="QR code for an authenticator app" />
        <Text c="dimmed" size="xs" mt={8}>
          Or type this key into the app
        </Text>
        <Copyable>{Secret}</Copyable>
      </Stack>
      <CodeInput data-autofocus label="Code" {...form.getInputProps('code')} />
    </Form>
  );
}

const EitherCode = (props: TextInputProps) => (
  <MonoInput
    data-autofocus
    label="Code"
    description="From your authenticator app, or a recovery code."
    {...props}
  />
);

function DisableForm({ close }: InDialog) {
  const form = useApiForm(disableMfa, {
    ...codeForm,
    failure: 'Failed to disable MFA',
    success: 'MFA is off',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Disable MFA" onCancel={close}>
      <Text>Signing in will no longer ask for a code.</Text>
      <EitherCode {...form.getInputProps('code')} />
    </Form>
  );
}

function RenewForm({ close }: InDialog) {
  const form = useApiForm(renewRecoveryCodes, {
    ...codeForm,
    failure: 'Failed to make new recovery codes',
    onSuccess: thenShowCodes(close),
  });
  return (
    <Form form={form} submitLabel="Make new codes" onCancel={close}>
      <Text>The recovery codes that you have now will stop working.</Text>
      <EitherCode {...form.getInputProps('code')} />
    </Form>
  );
}

export const openMfaSetup = (secret: NewSecret) =>
  openDialog({ title: 'Enable MFA', content: (close) => <SetupForm {...secret} close={close} /> });

export const openDisableMfa = () =>
  openDialog({ title: 'Disable MFA', content: (close) => <DisableForm close={close} /> });

export const openRenewRecoveryCodes = () =>
  openDialog({ title: 'New recovery codes', content: (close) => <RenewForm close={close} /> });
