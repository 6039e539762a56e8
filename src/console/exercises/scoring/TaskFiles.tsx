import { Group } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { downloadTaskFile } from '../../../contract/exercises/scoring/endpoints.ts';
import type { Task } from '../../../contract/exercises/scoring/entities.ts';
import { useAction } from '../../api/action.ts';
import { onThisOrigin } from '../../api/upload.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { formatSize } from '../../ui/format.ts';
import { useEvent } from '../events/queries.ts';

export function TaskFiles({ files }: { files: NonNullable<Task['Files']> }) {
  const eventId = useEvent().EventId;
  const download = useAction(downloadTaskFile, {
    failure: 'Failed to download file',
    onSuccess: ({ url }) =>
      Object.assign(document.createElement('a'), { href: onThisOrigin(url), download: '' }).click(),
  });
  return (
    <Group gap={6} py={2}>
      {files.map(({ ID, FileName, Size }) => (
        <ActionButton
          key={ID}
          size="compact-xs"
          icon={IconDownload}
          onClick={() => download.mutate({ eventId, id: ID })}
        >
          {FileName} ({formatSize(Size)})
        </ActionButton>
      ))}
    </Group>
  );
}
