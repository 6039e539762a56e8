import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { Countdown } from './Countdown.tsx';
import { useClockSkew, useEventStatus } from './event-clock.ts';
import { useEvent } from './queries.ts';

/** Counts down in place of what participants get only from the start. */
export function OnceStarted({ children }: { children: ReactNode }) {
  const { StartTime } = useEvent();
  const skew = useClockSkew();
  if (useEventStatus() !== 'Upcoming') return children;
  return (
    <Panel>
      <Stack align="center" gap={4} py={48} ta="center">
        <Text fw={600} size="md">
          Event has not started.
        </Text>
        <Text fz={44} fw={600} lts="-0.02em" c="var(--accent-text)">
          <Countdown to={StartTime} skew={skew} />
        </Text>
        <Text c="dimmed">
          This page opens by itself at <Time at={StartTime} />.
        </Text>
      </Stack>
    </Panel>
  );
}
