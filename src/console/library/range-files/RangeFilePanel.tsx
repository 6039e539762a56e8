import { Button, Group, List, Stack, Text } from '@mantine/core';
import { IconDownload, IconUpload } from '@tabler/icons-react';
import {
  applyRangeFile,
  exportRangeFile,
  lossesIn,
} from '../../../contract/library/range-files/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { fileStem, saveFile } from '../../ui/download.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ChangeList } from './ChangeList.tsx';
import { FileFaults, useDryRun } from './dry-run.tsx';
import { SourceChooser } from './SourceChooser.tsx';

function ApplyFile({ range: { VpcId, Name }, close }: { range: Range; close: () => void }) {
  const dryRun = useDryRun(applyRangeFile);
  const apply = useAction(applyRangeFile, {
    failure: 'Failed to apply the file',
    success: `Changing ${Name}`,
    onSuccess: close,
  });
  const changes = dryRun.data?.Changes ?? [];
  const AllowLoss = lossesIn(changes);

  return (
    <Stack>
      <Text c="dimmed">Only what differs is changed, and you see each change first.</Text>
      <SourceChooser onChoose={(Files) => dryRun.mutate({ VpcId, Files })} />
      <FileFaults error={dryRun.error} />
      {changes.length > 0 && <ChangeList changes={changes} />}
      {dryRun.data && changes.length === 0 && <Notice tone="success">The range is as the file says.</Notice>}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
        <Button
          color={AllowLoss.length > 0 ? 'red' : undefined}
          disabled={changes.length === 0}
          loading={dryRun.isPending || apply.isPending}
          onClick={() => dryRun.variables && apply.mutate({ ...dryRun.variables, AllowLoss })}
        >
          {changes.length > 0 ? `Make ${counted(changes.length, 'change')}` : 'Apply'}
        </Button>
      </Group>
    </Stack>
  );
}

export function RangeFilePanel({ range }: { range: Range }) {
  const download = useAction(exportRangeFile, {
    failure: 'Failed to export the range',
    onSuccess: ({ File }) => saveFile(`${fileStem(range.Name)}.yaml`, File),
  });
  const warnings = download.data?.Warnings ?? [];

  return (
    <Panel title="Range file">
      <Stack gap="sm">
        <Text c="dimmed">
          The network, systems, scripts, apps and readme as YAML. What is on the disks needs a template.
        </Text>
        <Group gap="xs">
          <ActionButton
            icon={IconDownload}
            loading={download.isPending}
            onClick={() => download.mutate({ VpcId: range.VpcId })}
          >
            Export
          </ActionButton>
          <ActionButton
            icon={IconUpload}
            disabledReason={range.Legacy ? 'A legacy range cannot be changed by a file' : undefined}
            onClick={() =>
              openDialog({
                title: 'Apply a range file',
                wide: true,
                content: (close) => <ApplyFile range={range} close={close} />,
              })
            }
          >
            Apply a file
          </ActionButton>
        </Group>
        {warnings.length > 0 && (
          <Notice tone="warning" title="The file does not hold everything">
            <List size="sm">
              {warnings.map((warning) => (
                <List.Item key={warning}>{warning}</List.Item>
              ))}
            </List>
          </Notice>
        )}
      </Stack>
    </Panel>
  );
}
