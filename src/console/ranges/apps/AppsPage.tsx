import { Group, Stack } from '@mantine/core';
import { IconAppWindow, IconPlus } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { MAX_APPS, TOO_MANY_APPS } from '../../../contract/ranges/apps/entities.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { appColumns } from './columns.tsx';

export function AppsPage() {
  const range = useRange();
  const list = useList();
  const navigate = useNavigate();
  const { canEdit } = range.abilities;

  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <SearchBox list={list} label="Search applications" />
        {canEdit && (
          <ActionButton
            variant={range.LabApps.length === 0 ? 'filled' : 'default'}
            icon={IconPlus}
            disabledReason={range.LabApps.length >= MAX_APPS ? TOO_MANY_APPS : undefined}
            onClick={() => navigate({ to: '/labs/$vpcId/apps/new', params: { vpcId: range.VpcId } })}
          >
            Add Application
          </ActionButton>
        )}
      </Group>
      <DataTable
        wraps
        label="Applications"
        columns={appColumns(range)}
        rowKey={({ Id }) => Id}
        {...pageOf(range.LabApps, list, ({ Name, Description, Url }) => [Name, Description, Url])}
        empty={
          <EmptyState
            icon={IconAppWindow}
            title={canEdit ? 'No applications yet' : 'No application is open to you'}
          >
            {canEdit
              ? 'Add a web page that one of the systems serves, and it opens in a browser tab with no VPN.'
              : 'Someone who edits this range can add one.'}
          </EmptyState>
        }
      />
    </Stack>
  );
}
