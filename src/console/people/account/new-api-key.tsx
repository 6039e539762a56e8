import { Button, Group, NativeSelect, Paper, Stack, Text, TextInput } from '@mantine/core';
import { IconCopy } from '@tabler/icons-react';
import { createApiKey } from '../../../contract/people/auth/account.ts';
import { useApiForm } from '../../api/form.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { copyText } from '../../ui/clipboard.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { toast } from '../../ui/toast.ts';

const lifetimes = [
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

const copyKey = (key: string) =>
  copyText(key).then(
    () => toast.success('API key copied'),
    () => toast.error('The browser did not allow copying'),
  );

const showKey = (key: string) =>
  openDialog({
    title: 'Copy your API key',
    shownOnce: true,
    content: (close) => (
      <Stack>
        <Text>It is not shown again. Send it as a bearer token in the Authorization header.</Text>
        <Paper withBorder p="sm" ta="center">
          <Copyable>{key}</Copyable>
        </Paper>
        <Group justify="flex-end" gap="xs">
          <ActionButton data-autofocus icon={IconCopy} onClick={() => copyKey(key)}>
            Copy
          </ActionButton>
          <Button onClick={close}>Done</Button>
        </Group>
      </Stack>
    ),
  });

function NewKeyForm({ close }: { close: () => void }) {
  const form = useApiForm(createApiKey, {
    initialValues: { name: '', days: '90' },
    toInput: ({ name, days }) => ({ name, days: days ? Number(days) : undefined }),
    failure: 'Failed to create the key',
    onSuccess({ Key }) {
      close();
      showKey(Key);
    },
  });
  return (
    <Form form={form} submitLabel="Create key" onCancel={close}>
      <TextInput
        data-autofocus
        label="Name"
        description="What will use it."
        {...form.getInputProps('name')}
      />
      <NativeSelect label="Expires" data={lifetimes} {...form.getInputProps('days')} />
    </Form>
  );
}

export const openNewApiKey = () =>
  openDialog({ title: 'New API key', content: (close) => <NewKeyForm close={close} /> });
