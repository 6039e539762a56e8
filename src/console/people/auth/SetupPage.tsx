import { TextInput } from '@mantine/core';
import { useLocation } from '@tanstack/react-router';
import { createFirstOperator } from '../../../contract/people/auth/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { AuthLayout } from './AuthLayout.tsx';
import { mustMatch, NewPasswordFields } from './NewPasswordFields.tsx';

export function SetupPage() {
  // In the fragment, which browsers do not send, so the token reaches no access log.
  const token = useLocation().hash;
  const form = useApiForm(createFirstOperator, {
    initialValues: { name: '', email: '', password: '', repeated: '' },
    toInput: ({ name, email, password }) => ({ token, name, email, password }),
    validate: mustMatch,
    failure: 'Failed to create the account',
    onSuccess: () => location.replace('/labs'),
  });

  return (
    <AuthLayout title="Create the first account" description="It will be the operator of this installation.">
      {token ? (
        <Form form={form} submitLabel="Create account" wide>
          <TextInput label="Name" autoComplete="name" {...form.getInputProps('name')} />
          <TextInput label="Email" type="email" autoComplete="username" {...form.getInputProps('email')} />
          <NewPasswordFields form={form} label="Password" />
        </Form>
      ) : (
        <Notice tone="warning" title="This link is incomplete">
          Open the whole link that the server printed, with the part after the #.
        </Notice>
      )}
    </AuthLayout>
  );
}
