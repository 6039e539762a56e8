import { Text } from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';
import { ActionButton } from './ActionButton.tsx';
import { confirm } from './confirm.tsx';
import { Panel } from './Panel.tsx';

interface Props extends Pick<ComponentProps<typeof ActionButton>, 'disabledReason'> {
  title: string;
  /** What is lost. The panel says it, and the question says it again. */
  loss: ReactNode;
  label: string;
  question: string;
  typeName?: string;
  onConfirm: () => Promise<unknown>;
}

/** An action that cannot be undone, with its confirmation. */
export function DangerPanel({ title, loss, label, question, typeName, onConfirm, disabledReason }: Props) {
  const ask = () =>
    confirm({ title: question, message: loss, confirmLabel: label, danger: true, typeName, onConfirm });
  return (
    <Panel title={title}>
      <Text component="div" c="dimmed" mb="sm" maw="80ch">
        {loss}
      </Text>
      <ActionButton variant="filled" color="red" disabledReason={disabledReason} onClick={ask}>
        {label}
      </ActionButton>
    </Panel>
  );
}
