import { Stack, Text } from '@mantine/core';
import { IconTrash, IconUserPlus, IconUsers } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import {
  type RangeUser,
  removePermission,
  updatePermission,
} from '../../../contract/people/users/permissions.ts';
import { useAction } from '../../api/action.ts';
import { queryClient } from '../../api/client.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useManagersList } from '../../people/users/managers-list.ts';
import { TableSection } from '../../people/users/TableSection.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { levels, PermissionSelect } from '../../ranges/permissions/levels.tsx';
import { PermissionsHelp } from '../../ranges/permissions/PermissionsHelp.tsx';
import { permissionsQuery } from '../../ranges/permissions/queries.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { type List, useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';

function EditablePermission({ user: { userId, name, email, permission } }: { user: RangeUser }) {
  const { VpcId: vpcId } = useRange();
  const update = useAction(updatePermission, {
    failure: 'An unexpected error occurred when updating the permissions for this user, please try again.',
    success: (_reply, input) => `${name} now has ${levels[input.permission].label} permission`,
    onError() {
      // The row may be out of date, and that may be the cause.
      void queryClient.invalidateQueries();
      return false;
    },
  });
  return (
    <PermissionSelect
      label={`Permission of ${email}`}
      value={update.isPending ? update.variables.permission : permission}
      onChange={(chosen) => update.mutate({ vpcId, userId, permission: chosen })}
    />
  );
}

function RemoveButton({ user: { userId, name, email } }: { user: RangeUser }) {
  const range = useRange();
  const remove = useAction(removePermission, {
    failure: 'An unexpected error occurred when removing this user, please try again.',
    success: `Removed ${name} from ${range.Name}`,
  });
  const ask = () =>
    confirm({
      title: `Remove ${name} from this range?`,
      message: `${email} loses access to ${range.Name}, and their open consoles close.`,
      confirmLabel: 'Remove',
      danger: true,
      onConfirm: () => remove.mutateAsync({ vpcId: range.VpcId, userId }),
    });
  return <IconButton label={`Remove ${email}`} icon={IconTrash} onClick={ask} />;
}

const identity: Column<RangeUser>[] = [
  {
    header: 'Name',
    width: '32%',
    cell: ({ name }) => (
      <Text fw={500}>
        <bdi>{name}</bdi>
      </Text>
    ),
  },
  { header: 'Email', cell: ({ email }) => <bdi>{email}</bdi> },
];

const viewOnly: Column<RangeUser>[] = [
  ...identity,
  { header: 'Permission', width: 210, cell: ({ permission }) => levels[permission].label },
];

const editable: Column<RangeUser>[] = [
  ...identity,
  { header: 'Permission', width: 150, cell: (user) => <EditablePermission user={user} /> },
  { header: 'Remove', kind: 'actions', width: 60, cell: (user) => <RemoveButton user={user} /> },
];

function People({
  managers,
  list,
  columns,
}: {
  managers?: boolean;
  list: List;
  columns: Column<RangeUser>[];
}) {
  const { VpcId: vpcId } = useRange();
  const query = useQuery({
    ...permissionsQuery({ vpcId, role: managers ? 'manager' : 'user', ...list.params }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query} failure="Unable to retrieve Range Permissions, please refresh and try again">
      {({ users, pagination }) => (
        <DataTable
          label={managers ? 'Managers' : 'Users'}
          columns={columns}
          rows={users}
          rowKey={(user) => user.userId}
          paging={{ list, total: pagination.total }}
          empty={
            <EmptyState
              icon={IconUsers}
              title={`No ${managers ? 'managers' : 'users'} have access to this range`}
            />
          }
        />
      )}
    </Loaded>
  );
}

export function PermissionsPage() {
  const { VpcId: vpcId, abilities } = useRange();
  const managers = useManagersList();
  const list = useList();
  const actions = (
    <>
      <SearchBox list={list} label="Filter users" />
      {abilities.canEditPermissions && (
        <ButtonLink
          to="/labs/$vpcId/permissions/add-users"
          params={{ vpcId }}
          leftSection={<IconUserPlus size={15} />}
        >
          Add Users
        </ButtonLink>
      )}
    </>
  );
  return (
    <Stack gap="xl">
      <TableSection
        title="Managers"
        description="Managers can view and edit every range."
        actions={<PermissionsHelp />}
      >
        <People managers list={managers} columns={viewOnly} />
      </TableSection>
      <TableSection title="Users" actions={actions}>
        <People list={list} columns={abilities.canEditPermissions ? editable : viewOnly} />
      </TableSection>
    </Stack>
  );
}
