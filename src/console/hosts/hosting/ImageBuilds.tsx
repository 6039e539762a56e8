import { Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { imagesQuery } from './queries.ts';

/** The images that are being made, or could not be. Nothing once all are ready. */
export function ImageBuilds() {
  const images = useQuery(imagesQuery()).data?.Images.filter((image) => image.Pending || image.Failure) ?? [];
  if (images.length === 0) return null;

  return (
    <Panel
      title="Preparing images"
      description="Each is built once. A system launched now starts when its image is ready."
    >
      <Stack gap={6}>
        {images.map(({ Id, Name, Pending, Progress, Failure }) => (
          <Group key={Id} gap="sm" wrap="nowrap" align="flex-start">
            <Text fw={500} w={160} flex="none">
              {Name}
            </Text>
            <StatusBadge tone={Pending ? 'info' : 'critical'} busy={Pending}>
              {Pending ? 'Building' : 'Failed'}
            </StatusBadge>
            <Text c="dimmed" truncate={Pending}>
              {Pending ? Progress : Failure}
            </Text>
          </Group>
        ))}
      </Stack>
    </Panel>
  );
}
