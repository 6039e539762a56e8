import { Code, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { PlantingStatus } from '../../../contract/exercises/team-ranges/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Tone } from '../../ui/tone.ts';
import { plantingsQuery } from './queries.ts';

const tones: Record<PlantingStatus, Tone> = {
  waiting: 'neutral',
  planting: 'info',
  planted: 'success',
  failed: 'critical',
};

/** Each dynamic flag of one team, with what its script printed. */
export function PlantingList({ eventId, teamId }: { eventId: string; teamId: string }) {
  return (
    <Loaded query={useQuery(plantingsQuery(eventId, teamId))} failure="Failed to load the flags">
      {({ Plantings }) => (
        <Stack>
          {Plantings.map(({ FlagId, Name, System, SystemName, Status, Failure, Output }) => (
            <Stack key={FlagId} gap={4}>
              <Group gap="xs">
                <Text fw={500}>
                  <bdi>{Name}</bdi>
                </Text>
                <Text c="dimmed" size="xs" mr="auto">
                  on {SystemName ?? System}
                </Text>
                <StatusBadge tone={tones[Status]} busy={Status === 'planting'}>
                  {Status}
                </StatusBadge>
              </Group>
              {Failure && <Text c="var(--tone-critical)">{Failure}</Text>}
              {Output && (
                <Code block tabIndex={0} mah={160}>
                  {Output}
                </Code>
              )}
            </Stack>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
