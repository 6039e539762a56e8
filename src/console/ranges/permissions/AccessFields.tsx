import { Checkbox, Group, Select, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { UserDetails } from '../../../contract/people/users/entities.ts';
import { messageOf } from '../../api/failures.ts';
import { useUser } from '../../api/user.ts';
import { CREATOR_ROLE, MANAGER_ROLE, unexpected } from '../../people/users/wording.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { rangesQuery } from '../lifecycle/queries.ts';
import { PermissionSelect } from './levels.tsx';
import { PermissionsHelp } from './PermissionsHelp.tsx';

export type Access = Pick<UserDetails, 'isManager' | 'isCreator' | 'ranges'>;
type Grants = Access['ranges'];

export const NO_ACCESS: Access = { isManager: false, isCreator: false, ranges: [] };

function RangeGrants({ grants, onChange }: { grants: Grants; onChange: (grants: Grants) => void }) {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed.trim().slice(0, 200), 200);
  const { data, error } = useQuery({ ...rangesQuery({ search }), placeholderData: keepPreviousData });
  const offered = (data?.labs ?? []).filter((range) => !grants.some(({ vpcId }) => vpcId === range.vpcId));

  return (
    <Stack gap="xs">
      <Select
        // A new one after each choice, or the choice's name would stay behind as the search.
        key={grants.length}
        label="Ranges"
        description={<PermissionsHelp />}
        placeholder="Give access to a range"
        searchable
        data={offered.map(({ vpcId, Name }) => ({ value: vpcId, label: Name }))}
        filter={({ options }) => options}
        onSearchChange={setTyped}
        nothingFoundMessage={search ? `No range matches “${search}”` : 'There are no more ranges'}
        error={error && messageOf(error, unexpected('retrieving ranges'))}
        value={null}
        onChange={(_vpcId, range) =>
          range && onChange([...grants, { vpcId: range.value, name: range.label, permission: 'view' }])
        }
      />
      {grants.map((grant) => (
        <Group key={grant.vpcId} gap="xs" wrap="nowrap">
          <Text fw={500} flex={1} truncate>
            {grant.name}
          </Text>
          <PermissionSelect
            label={`Permission on ${grant.name}`}
            value={grant.permission}
            onChange={(permission) =>
              onChange(grants.map((each) => (each === grant ? { ...each, permission } : each)))
            }
          />
          <IconButton
            label={`Remove access to ${grant.name}`}
            icon={IconX}
            onClick={() => onChange(grants.filter((each) => each !== grant))}
          />
        </Group>
      ))}
    </Stack>
  );
}

interface Props {
  value: Access;
  onChange: (access: Access) => void;
}

/** Roles and per-range permissions. A manager has everything, so the rest is then not asked. */
export function AccessFields({ value, onChange }: Props) {
  const { Platform, PlatformName } = useUser();
  return (
    <>
      {Platform === 'parent' ? (
        <Text c="dimmed">Managers are assigned in the settings of {PlatformName}.</Text>
      ) : (
        <Checkbox
          label="Manager"
          description={MANAGER_ROLE}
          checked={value.isManager}
          onChange={(event) => onChange({ ...value, isManager: event.currentTarget.checked })}
        />
      )}
      {!value.isManager && (
        <>
          <Checkbox
            label="Creator"
            description={CREATOR_ROLE}
            checked={value.isCreator}
            onChange={(event) => onChange({ ...value, isCreator: event.currentTarget.checked })}
          />
          <RangeGrants grants={value.ranges} onChange={(ranges) => onChange({ ...value, ranges })} />
        </>
      )}
    </>
  );
}
