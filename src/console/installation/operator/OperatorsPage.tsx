import { Text } from '@mantine/core';
import { IconUserMinus, IconUsers } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { type getInstallation, setOperator } from '../../../contract/installation/operator/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { useUser } from '../../api/user.ts';
import { TableSection } from '../../people/users/TableSection.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { AddByEmail } from './AddByEmail.tsx';
import { installationQuery } from './queries.ts';

type Operator = OutputOf<typeof getInstallation>['Operators'][number];

function Demote({ operator: { userId, name, email, Organisation } }: { operator: Operator }) {
  const { Profile } = useUser();
  const demote = useAction(setOperator, {
    failure: 'Failed to remove the operator',
    success: `${name} is no longer an operator`,
  });
  const ask = () =>
    confirm({
      title: `Remove ${name} as an operator?`,
      message: `${email} stays a manager of ${Organisation}.`,
      confirmLabel: 'Remove',
      danger: true,
      onConfirm: () => demote.mutateAsync({ email, isOperator: false }),
    });
  return (
    <IconButton
      label={`Remove ${email} as an operator`}
      icon={IconUserMinus}
      disabledReason={userId === Profile.UserId ? 'Another operator can remove you' : undefined}
      onClick={ask}
    />
  );
}

const columns: Column<Operator>[] = [
  { header: 'Name', cell: ({ name }) => <Text fw={500}>{name}</Text> },
  { header: 'Email', cell: ({ email }) => email },
  { header: 'Organisation', cell: ({ Organisation }) => Organisation },
  { header: 'Remove', kind: 'actions', cell: (operator) => <Demote operator={operator} /> },
];

export function OperatorsPage() {
  const { Operators } = useSuspenseQuery(installationQuery).data;
  const form = useApiForm(setOperator, {
    initialValues: { email: '' },
    toInput: ({ email }) => ({ email, isOperator: true }),
    failure: 'Failed to add the operator',
    success: (_reply, { email }) => `${email} is now an operator`,
    onSuccess: (): void => form.setFieldValue('email', ''),
  });
  return (
    <TableSection
      title="Operators"
      description="They can change everything on this page, and read every organisation's audit log."
      actions={<AddByEmail form={form} label="Email of an account" submitLabel="Add operator" />}
    >
      <DataTable
        label="Operators"
        columns={columns}
        rows={Operators}
        rowKey={({ userId }) => userId}
        empty={<EmptyState icon={IconUsers} title="There are no operators" />}
      />
    </TableSection>
  );
}
