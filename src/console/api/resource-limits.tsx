import { Button, Group, Stack, Text } from '@mantine/core';
import { openDialog } from '../ui/dialog.tsx';

/** `cause` is the server's account of what ran short. */
export function showResourceLimits(cause: string) {
  openDialog({
    title: 'Not enough resources available',
    content: (close) => (
      <Stack gap="sm">
        <Text c="dimmed">{cause}</Text>
        <div>
          To make room, you can:
          <ul>
            <li>Stop some of your ranges or systems</li>
            <li>Ask your colleagues to stop theirs</li>
            <li>Try again later</li>
          </ul>
          If you need more resources, contact a manager or whoever provides this installation.
        </div>
        <Group justify="flex-end">
          <Button data-autofocus onClick={close}>
            OK
          </Button>
        </Group>
      </Stack>
    ),
  });
}
