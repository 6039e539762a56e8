import { Group, Stack, Text } from '@mantine/core';
import { IconUserPlus, IconUsers } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { UserSummary } from '../../../contract/people/users/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { useManagersList } from './managers-list.ts';
import { usersQuery } from './queries.ts';
import { RemoveUserButton } from './RemoveUser.tsx';
import { TableSection } from './TableSection.tsx';
import { MANAGER_ROLE } from './wording.ts';

const FAILURE = 'Unable to retrieve User data, please refresh and try again';

const Name = ({ user: { userId, name, isPending, isOperator } }: { user: UserSummary }) => (
  <Group gap="xs">
    <TextLink to="/users/edit-user/$userId" params={{ userId }} fw={500}>
      {name}
    </TextLink>
    {isPending && <StatusBadge tone="info">Invite Sent</StatusBadge>}
    {isOperator && <StatusBadge tone="neutral">Operator</StatusBadge>}
  </Group>
);

const Switched = ({ on, words }: { on: boolean; words: [string, string] }) => (
  <Text c={on ? undefined : 'dimmed'}>{words[on ? 0 : 1]}</Text>
);

const identity: Column<UserSummary>[] = [
  { header: 'Name', width: '32%', cell: (user) => <Name user={user} /> },
  { header: 'Email', cell: ({ email }) => email },
];

const mfa: Column<UserSummary> = {
  header: 'MFA',
  width: 70,
  cell: ({ isMFAEnabled }) => <Switched on={isMFAEnabled} words={['On', 'Off']} />,
};

const managerColumns = [...identity, { ...mfa, width: 130 }];

const userColumns: Column<UserSummary>[] = [
  ...identity,
  { header: 'Ranges', kind: 'number', width: 80, cell: ({ labCount }) => labCount },
  {
    header: 'Creator',
    width: 90,
    cell: ({ isCreator }) => <Switched on={isCreator} words={['Yes', 'No']} />,
  },
  mfa,
  { header: 'Remove', kind: 'actions', width: 60, cell: (user) => <RemoveUserButton user={user} /> },
];

/** The search narrows this table too, so that a link to a manager's address finds them. */
function Managers({ search }: { search: string }) {
  const list = useManagersList();
  const query = useQuery({
    ...usersQuery({ ...list.params, search, role: 'manager' }),
    placeholderData: keepPreviousData,
  });
  return (
    <TableSection title="Managers" description={MANAGER_ROLE}>
      <Loaded query={query} failure={FAILURE}>
        {({ users, pagination }) => (
          <DataTable
            label="Managers"
            columns={managerColumns}
            rows={users}
            rowKey={(user) => user.userId}
            paging={{ list, total: pagination.total }}
            empty={
              <Text c="dimmed" px="md" py="sm">
                No manager matches “{search}”
              </Text>
            }
          />
        )}
      </Loaded>
    </TableSection>
  );
}

export function UsersPage() {
  const list = useList();
  const query = useQuery({
    ...usersQuery({ ...list.params, role: 'user' }),
    placeholderData: keepPreviousData,
  });
  const actions = (
    <>
      <SearchBox list={list} label="Search users" />
      <ButtonLink to="/users/add-users" leftSection={<IconUserPlus size={15} />}>
        Add users
      </ButtonLink>
    </>
  );
  const empty = (
    <EmptyState icon={IconUsers} title="No users have been added to Cyber Ranges">
      Add a whole class at once, and give it access to its ranges in the same step.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="User Management" actions={actions} />
      <Stack gap="xl">
        <Managers search={list.params.search} />
        <TableSection
          title="Users"
          description="Users see only the ranges that they have been given access to."
        >
          <Loaded query={query} failure={FAILURE}>
            {({ users, pagination }) => (
              <DataTable
                label="Users"
                columns={userColumns}
                rows={users}
                rowKey={(user) => user.userId}
                paging={{ list, total: pagination.total }}
                empty={empty}
              />
            )}
          </Loaded>
        </TableSection>
      </Stack>
    </>
  );
}
