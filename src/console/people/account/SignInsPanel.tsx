import { Group, Text } from '@mantine/core';
import { IconLogout } from '@tabler/icons-react';
import { type ActiveSignIn, endOtherSignIns, endSignIn } from '../../../contract/people/auth/account.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';
import { useAccount } from './queries.ts';

function EndButton({ signIn }: { signIn: ActiveSignIn }) {
  const end = useAction(endSignIn, {
    failure: 'Failed to end the sign-in',
    success: `Signed out ${signIn.Device}`,
  });
  return (
    <IconButton
      label={`Sign out ${signIn.Device}`}
      icon={IconLogout}
      loading={end.isPending}
      onClick={() => end.mutate({ id: signIn.Id })}
    />
  );
}

const columns: Column<ActiveSignIn>[] = [
  {
    header: 'Device',
    cell: ({ Device, Current }) => (
      <Group gap="xs">
        {Device}
        {Current && <StatusBadge tone="success">This one</StatusBadge>}
      </Group>
    ),
  },
  { header: 'Address', cell: ({ Address }) => <Text ff="monospace">{Address}</Text> },
  { header: 'Signed in', cell: ({ Created }) => <Time at={Created} /> },
  { header: 'Last used', cell: ({ LastUsed, Created }) => <Time at={LastUsed ?? Created} /> },
  { header: 'Actions', kind: 'actions', cell: (signIn) => !signIn.Current && <EndButton signIn={signIn} /> },
];

export function SignInsPanel() {
  const { SignIns } = useAccount();
  const endOthers = useAction(endOtherSignIns, {
    failure: 'Failed to end the other sign-ins',
    success: 'Signed out everywhere else',
  });

  return (
    <Panel
      flush
      title="Active sign-ins"
      actions={
        <ActionButton
          loading={endOthers.isPending}
          disabledReason={SignIns.length > 1 ? undefined : 'You are signed in only here'}
          onClick={() => endOthers.mutate({})}
        >
          Sign out everywhere else
        </ActionButton>
      }
    >
      <Rows label="Active sign-ins" columns={columns} rows={SignIns} rowKey={({ Id }) => Id} />
    </Panel>
  );
}
