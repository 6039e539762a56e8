import { PasswordInput } from '@mantine/core';
import { changePassword } from '../../../contract/people/auth/account.ts';
import { useApiForm } from '../../api/form.ts';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { mustMatch, NewPasswordFields } from '../auth/NewPasswordFields.tsx';

function ChangePasswordForm({ close }: { close: () => void }) {
  const form = useApiForm(changePassword, {
    initialValues: { currentPassword: '', password: '', repeated: '' },
    toInput: ({ currentPassword, password }) => ({ currentPassword, password }),
    validate: mustMatch,
    failure: 'Failed to change password',
    success: 'Password changed',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Change password" onCancel={close}>
      <PasswordInput
        data-autofocus
        label="Current password"
        autoComplete="current-password"
        {...form.getInputProps('currentPassword')}
      />
      <NewPasswordFields form={form} />
    </Form>
  );
}

export const openChangePassword = () =>
  openDialog({ title: 'Change password', content: (close) => <ChangePasswordForm close={close} /> });
