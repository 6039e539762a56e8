import { Button, Group, Stack, Text } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { addScenarioFile } from '../../../contract/library/range-files/endpoints.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { FileFaults, useDryRun } from './dry-run.tsx';
import { SourceChooser } from './SourceChooser.tsx';

function AddScenario({ close }: { close: () => void }) {
  const navigate = useNavigate();
  const dryRun = useDryRun(addScenarioFile);
  const add = useAction(addScenarioFile, {
    failure: 'Failed to add the scenario',
    success: ({ Name }) => `Added ${Name}`,
    onSuccess({ ScenarioId: scenarioId = '' }) {
      close();
      return navigate({ to: '/scenarios/$scenarioId', params: { scenarioId } });
    },
  });
  const found = dryRun.data;

  return (
    <Stack>
      <Text c="dimmed">
        Choose the folder that holds a scenario.yaml with its brief, scripts and handouts.
      </Text>
      <SourceChooser onChoose={(Files) => dryRun.mutate({ Files })} />
      <FileFaults error={dryRun.error} />
      {found && (
        <Notice tone="success" title={found.Name}>
          {counted(found.SystemCount, 'system')} and {counted(found.TaskCount, 'task')}. Its range becomes a
          template of the same name.
        </Notice>
      )}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
        <Button
          disabled={!found}
          loading={dryRun.isPending || add.isPending}
          onClick={() => dryRun.variables && add.mutate(dryRun.variables)}
        >
          Add scenario
        </Button>
      </Group>
    </Stack>
  );
}

export const AddScenarioButton = () => (
  <ActionButton
    icon={IconUpload}
    onClick={() =>
      openDialog({
        title: 'Add a scenario from a file',
        wide: true,
        content: (close) => <AddScenario close={close} />,
      })
    }
  >
    From a file
  </ActionButton>
);
