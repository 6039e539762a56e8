import { Stack, Text } from '@mantine/core';
import { IconFileImport } from '@tabler/icons-react';
import { importTasks } from '../../../contract/exchange/imports/endpoints.ts';
import { counted } from '../../../contract/text.ts';
import { FileFaults } from '../../library/range-files/dry-run.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { toast } from '../../ui/toast.ts';
import { useFileImport } from './file-import.ts';
import { ChallengesChooser, ImportButtons, TaskRows, Warnings } from './parts.tsx';

function ImportTasks({ eventId, close }: { eventId: string; close: () => void }) {
  const flow = useFileImport(importTasks, ({ Tasks }) => {
    toast.success(`Added ${counted(Tasks.length, 'flag')}`);
    close();
  });
  const { Tasks = [], Warnings: warnings = [] } = flow.preview ?? {};
  return (
    <Stack>
      <Text c="dimmed">
        Each challenge becomes a flag, after those that the event has. You see them first.
      </Text>
      <ChallengesChooser onChoose={(file) => flow.look(file, { eventId })} />
      <FileFaults error={flow.error} />
      <TaskRows tasks={Tasks} />
      <Warnings warnings={warnings} />
      <ImportButtons
        label={Tasks.length > 0 ? `Add ${counted(Tasks.length, 'flag')}` : undefined}
        loading={flow.isPending}
        onCancel={close}
        onConfirm={() => flow.confirm()}
      />
    </Stack>
  );
}

export const ImportTasksButton = ({ eventId }: { eventId: string }) => (
  <ActionButton
    icon={IconFileImport}
    onClick={() =>
      openDialog({
        title: 'Import challenges',
        wide: true,
        content: (close) => <ImportTasks eventId={eventId} close={close} />,
      })
    }
  >
    Import
  </ActionButton>
);
