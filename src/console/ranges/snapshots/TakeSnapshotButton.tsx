import { Text, TextInput } from '@mantine/core';
import { IconCamera } from '@tabler/icons-react';
import type { Problem } from '../../../contract/fields.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { takeSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useApiForm } from '../../api/form.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { SavingInWords } from './saving.ts';

interface Subject {
  range: Range;
  /** The whole range when absent. */
  system?: System;
}

function NewSnapshotForm({ range, system, close }: Subject & { close: () => void }) {
  const form = useApiForm(takeSnapshot, {
    initialValues: { CustomerName: '' },
    toInput: (values) => ({ ...values, VpcId: range.VpcId, InstanceId: system?.InstanceId }),
    failure: 'Failed to start new snapshot',
    success: (_reply, { CustomerName }) => `Taking the snapshot ${CustomerName}`,
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Take snapshot" onCancel={close}>
      <Text>
        <SavingInWords range={range} system={system} /> What is only in memory is not kept.
      </Text>
      <TextInput label="Name" data-autofocus {...form.getInputProps('CustomerName')} />
    </Form>
  );
}

export const TakeSnapshotButton = ({ problem, ...subject }: Subject & { problem: Problem }) => (
  <ActionButton
    variant="filled"
    icon={IconCamera}
    disabledReason={problem}
    onClick={() =>
      openDialog({
        title: 'New snapshot',
        content: (close) => <NewSnapshotForm {...subject} close={close} />,
      })
    }
  >
    New Snapshot
  </ActionButton>
);
