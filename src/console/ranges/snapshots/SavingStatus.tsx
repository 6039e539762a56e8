import { Text } from '@mantine/core';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

/** How far a snapshot, a template's version or an image has come. */
export function SavingStatus({ Pending, Failure }: { Pending: boolean; Failure?: string }) {
  if (Pending)
    return (
      <StatusBadge tone="warning" busy>
        Pending
      </StatusBadge>
    );
  if (!Failure) return <StatusBadge tone="success">Ready</StatusBadge>;
  return (
    <>
      <StatusBadge tone="critical">Failed</StatusBadge>
      <Text c="dimmed" fz="xs" maw="48ch" style={{ whiteSpace: 'normal' }}>
        {Failure}
      </Text>
    </>
  );
}
