import { NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useLocation } from '@tanstack/react-router';
import { listRecoverable, recoverAccount } from '../../../contract/people/auth/sign-in.ts';
import { useApiForm } from '../../api/form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { apiQuery } from '../../api/query.ts';
import { Form } from '../../ui/Form.tsx';
import { AuthLayout } from './AuthLayout.tsx';
import { mustMatch, NewPasswordFields } from './NewPasswordFields.tsx';

function RecoverForm({ token, accounts }: { token: string; accounts: { UserId: string; Email: string }[] }) {
  const form = useApiForm(recoverAccount, {
    initialValues: { userId: accounts[0]?.UserId ?? '', password: '', repeated: '' },
    toInput: ({ userId, password }) => ({ token, userId, password }),
    validate: mustMatch,
    failure: 'Failed to recover the account',
    onSuccess: () => location.replace('/labs'),
  });
  const choices = accounts.map(({ UserId, Email }) => ({ value: UserId, label: Email }));

  return (
    <Form form={form} submitLabel="Recover account" wide>
      <NativeSelect label="Account" data={choices} {...form.getInputProps('userId')} />
      <NewPasswordFields form={form} />
    </Form>
  );
}

export function RecoverPage() {
  const token = useLocation().hash;
  const query = useQuery({ ...apiQuery(listRecoverable, { token }, { topics: [] }), staleTime: 'static' });
  return (
    <AuthLayout
      title="Recover an account"
      description="This sets its password, turns its MFA off, and ends its sign-ins and API keys."
    >
      <Loaded query={query} failure="Failed to check the link">
        {({ Accounts }) => <RecoverForm token={token} accounts={Accounts} />}
      </Loaded>
    </AuthLayout>
  );
}
