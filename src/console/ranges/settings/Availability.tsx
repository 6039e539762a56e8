import { Group, Text } from '@mantine/core';
import type { Resources } from '../../../contract/ranges/lifecycle/entities.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { availabilityOf } from './summaries.ts';

const tones = { None: 'critical', Low: 'warning', Medium: 'info', High: 'success' } as const;

/** What the organisation may still turn on. */
export function Availability({ resources }: { resources: Resources }) {
  const availability = availabilityOf(resources);
  if (!availability) return null;
  const { status, limited } = availability;
  const left = limited.map(
    ({ remaining, limit, unit }) => `${remaining.toLocaleString()} of ${limit.toLocaleString()} ${unit}`,
  );
  return (
    <Group component="section" aria-label="Resource availability" gap="xs">
      <StatusBadge tone={tones[status]}>{`Availability: ${status}`}</StatusBadge>
      <Text c="dimmed" fz="xs">
        {left.join(' · ')} left
      </Text>
    </Group>
  );
}
