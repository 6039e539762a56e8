import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, type SyntheticEvent, useEffect, useState } from 'react';
import { openDialog } from './dialog.tsx';
import { pauseRefreshes } from './refresh-pauses.ts';

interface Confirmation {
  title: string;
  /** What will be lost or interrupted. */
  message: ReactNode;
  confirmLabel: string;
  danger?: boolean;
  /** For a great loss: the name that has to be typed first. */
  typeName?: string;
  /** Usually an action's `mutateAsync`, which reports its own failure. */
  onConfirm: () => Promise<unknown>;
}

function Question({ close, ...confirmation }: Confirmation & { close: () => void }) {
  const { message, confirmLabel, danger, typeName, onConfirm } = confirmation;
  const [typed, setTyped] = useState('');
  const [pending, setPending] = useState(false);
  const allowed = typeName === undefined || typed.trim() === typeName;
  // What the question is about stays as it was asked.
  useEffect(() => pauseRefreshes(), []);

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    setPending(true);
    onConfirm().then(close, () => setPending(false));
  }

  return (
    <form onSubmit={submit}>
      <Stack>
        <Text component="div">{message}</Text>
        {typeName !== undefined && (
          <TextInput
            data-autofocus
            label={`Type “${typeName}” to confirm`}
            autoComplete="off"
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close} data-autofocus>
            Cancel
          </Button>
          <Button type="submit" color={danger ? 'red' : undefined} disabled={!allowed} loading={pending}>
            {confirmLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** Asks before acting. The dialog stays until the action has succeeded or the user gives up. */
export const confirm = (confirmation: Confirmation) =>
  openDialog({ title: confirmation.title, content: (close) => <Question {...confirmation} close={close} /> });
