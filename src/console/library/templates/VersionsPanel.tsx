import { Box, Group, Stack, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { deleteTemplate } from '../../../contract/library/templates/endpoints.ts';
import {
  type Template,
  type TemplateVersion,
  versionDeleteProblem,
} from '../../../contract/library/templates/entities.ts';
import { useAction } from '../../api/action.ts';
import { SavingStatus } from '../../ranges/snapshots/SavingStatus.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { formatSize } from '../../ui/format.ts';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';

function VersionRow({ template, version }: { template: Template; version: TemplateVersion }) {
  const { Version, CreateDate, Bytes } = version;
  const remove = useAction(deleteTemplate, {
    failure: 'Failed to delete template',
    success: `Deleted version ${Version}`,
  });
  const inUse = Version === template.Version;
  const ask = () =>
    confirm({
      title: `Delete version ${Version}?`,
      message: `Its disks and documents go. ${inUse ? 'New ranges go back to the version before it. ' : ''}Ranges that were launched from it are not affected.`,
      confirmLabel: 'Delete version',
      danger: true,
      onConfirm: () => remove.mutateAsync({ id: template.Id, version: Version }),
    });

  return (
    <Group component="li" wrap="nowrap">
      <Box flex={1}>
        <Text fw={500}>
          Version {Version}
          {inUse && ' (current)'}
        </Text>
        <Text c="dimmed" fz="xs">
          <Time at={CreateDate} />
          {Bytes > 0 && ` · ${formatSize(Bytes)}`}
        </Text>
      </Box>
      <div>
        <SavingStatus {...version} />
      </div>
      {template.abilities.canEdit && (
        <IconButton
          label={`Delete version ${Version}`}
          icon={IconTrash}
          disabledReason={versionDeleteProblem(version, template.Versions)}
          onClick={ask}
        />
      )}
    </Group>
  );
}

export const VersionsPanel = ({ template }: { template: Template }) => (
  <Panel title="Versions" description="Launches use the newest. Add one by templating a range.">
    <Stack component="ul" gap="sm" m={0} p={0}>
      {template.Versions.map((version) => (
        <VersionRow key={version.Version} template={template} version={version} />
      ))}
    </Stack>
  </Panel>
);
