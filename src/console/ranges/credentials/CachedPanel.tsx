import { Group, Stack, Text, Title } from '@mantine/core';
import { IconKey, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import {
  type Credential,
  MAX_CACHED,
  TOO_MANY_CACHED,
} from '../../../contract/ranges/systems/credentials.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import { useAction } from '../../api/action.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { DialogWindow } from '../../ui/DialogStack.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Form } from '../../ui/Form.tsx';
import { editProblem } from '../systems/change-problem.ts';
import { accountOf, secretInWords, toEntry, valuesOf } from './entry.ts';
import { LoginFields } from './EntryFields.tsx';

interface Props {
  range: Range;
  system: System;
}

const NEW = 'new';

/** The call replaces the whole list, so the form holds all of it and shows the entry with this `id`. */
function EntryForm({ range, system, id, close }: Props & { id: string; close: () => void }) {
  const entries = id === NEW ? [...system.CredCaching, undefined] : system.CredCaching;
  const form = useEditForm(saveCredentials, {
    always: ['VpcId', 'InstanceId', 'Cached', 'CachedVersion'],
    stored: { Cached: entries.map((entry) => ({ ...valuesOf(entry), key: entry?.Id ?? NEW })) },
    toInput: ({ Cached }) => ({
      VpcId: range.VpcId,
      InstanceId: system.InstanceId,
      Cached: Cached.map(toEntry),
      CachedVersion: system.CredCachingVersion,
    }),
    failure: 'Failed to save changes',
    success: `Saved the cached credentials of ${system.Name}`,
    onSuccess: close,
  });
  const index = form.values.Cached.findIndex(({ key }) => key === id);
  const values = form.values.Cached[index];
  return (
    <Form form={form} submitLabel="Save" onCancel={close}>
      {values && (
        <LoginFields values={values} input={(field) => form.getInputProps(`Cached.${index}.${field}`)} />
      )}
    </Form>
  );
}

export function CachedPanel({ range, system }: Props) {
  const { InstanceId, CredCaching: entries } = system;
  const [editing, edit] = useState<string>();
  const problem = editProblem(range, system);

  const save = useAction(saveCredentials, { failure: 'Failed to save changes' });
  const askToDelete = (entry: Credential) =>
    confirm({
      title: `Delete the credential for ${entry.Username}?`,
      message: 'The account in the system is not touched.',
      confirmLabel: 'Delete Credential',
      danger: true,
      onConfirm: () =>
        save.mutateAsync({
          VpcId: range.VpcId,
          InstanceId,
          Cached: entries.filter((each) => each !== entry),
          CachedVersion: system.CredCachingVersion,
        }),
    });

  const columns: Column<Credential>[] = [
    { header: 'Username', cell: accountOf },
    { header: 'Protocol', cell: ({ Protocol }) => Protocol },
    { header: 'Port', cell: ({ Port }) => Port },
    { header: 'Signs in with', cell: secretInWords },
    {
      header: 'Actions',
      kind: 'actions',
      cell: (entry) => (
        <>
          <IconButton
            label={`Edit ${entry.Username}`}
            icon={IconPencil}
            disabledReason={problem}
            onClick={() => edit(entry.Id)}
          />
          <IconButton
            label={`Delete ${entry.Username}`}
            icon={IconTrash}
            disabledReason={problem}
            onClick={() => askToDelete(entry)}
          />
        </>
      ),
    },
  ];

  return (
    <Stack gap="xs" mt="xs">
      <Group justify="space-between">
        <div>
          <Title order={2}>Cached credentials</Title>
          <Text c="dimmed">
            Cache Creds signs in with each of these, so that the system holds logons for attackers to find.
          </Text>
        </div>
        <ActionButton
          icon={IconPlus}
          disabledReason={problem ?? (entries.length < MAX_CACHED ? undefined : TOO_MANY_CACHED)}
          onClick={() => edit(NEW)}
        >
          Add Credential
        </ActionButton>
      </Group>
      <DataTable
        label="Cached credentials"
        columns={columns}
        rows={entries}
        rowKey={({ Id }) => Id}
        empty={<EmptyState icon={IconKey} title="No cached credentials yet" />}
      />
      {editing && (
        <DialogWindow
          close={() => edit(undefined)}
          dialog={{
            title: 'Cached credential',
            wide: true,
            content: (close) => <EntryForm range={range} system={system} id={editing} close={close} />,
          }}
        />
      )}
    </Stack>
  );
}
