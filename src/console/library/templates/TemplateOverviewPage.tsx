import { Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconServer } from '@tabler/icons-react';
import type { TemplateSystem } from '../../../contract/library/templates/entities.ts';
import type { ScriptParameter } from '../../../contract/ranges/scripts/entities.ts';
import { TemplateHostsPanel } from '../../hosts/hosting/TemplateHostsPanel.tsx';
import { SCRIPT_TYPES } from '../../ranges/scripts/wording.ts';
import { AttackerBadge } from '../../ranges/systems/AttackerBadge.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useTemplate } from './queries.ts';
import { SharingPanel } from './SharingPanel.tsx';
import { TemplateFacts } from './TemplateFacts.tsx';
import { VersionsPanel } from './VersionsPanel.tsx';

function runsAtLaunch({ LaunchScript: script, LaunchPlaybooks }: TemplateSystem) {
  const steps = [
    ...(script?.Builds ? ['Set-up'] : []),
    ...(script?.Personalises ? [`${SCRIPT_TYPES[script.Type]} script`] : []),
    ...LaunchPlaybooks.map((name) => `Playbook ${name}`),
  ];
  if (steps.length === 0) return <Text c="dimmed">Nothing</Text>;
  return steps.join(' · ') + (script?.After.length ? `, after ${script.After.join(', ')}` : '');
}

const systemColumns: Column<TemplateSystem>[] = [
  {
    header: 'System',
    cell: ({ Name, Attacker }) => (
      <Group gap="xs">
        <Text fw={500}>{Name}</Text>
        {Attacker && <AttackerBadge />}
      </Group>
    ),
  },
  { header: 'Operating system', cell: ({ OS }) => OS },
  { header: 'Address', cell: ({ IpAddress }) => <Copyable>{IpAddress}</Copyable> },
  { header: 'Size', cell: ({ Type, DiskSize }) => (DiskSize > 0 ? `${Type} · ${DiskSize} GB` : Type) },
  { header: 'Runs at each launch', cell: runsAtLaunch },
];

const costColumn: Column<TemplateSystem> = {
  header: 'Cost per hour',
  kind: 'number',
  cell: ({ Cost }) => Cost !== undefined && `$${Cost.toFixed(3)}`,
};

const parameterColumns: Column<ScriptParameter>[] = [
  { header: 'Parameter', cell: ({ Name }) => <Copyable>{Name}</Copyable> },
  { header: 'Default value', cell: ({ Value }) => Value },
  { header: 'Description', cell: ({ Description }) => Description },
];

const onlyNetwork = (
  <EmptyState icon={IconServer} title="No systems">
    This template holds only a network.
  </EmptyState>
);

export function TemplateOverviewPage() {
  const template = useTemplate();
  const { Systems, LaunchScriptParams, abilities } = template;
  const priced = Systems.some(({ Cost }) => Cost !== undefined);
  return (
    <Stack>
      <Panel>
        <TemplateFacts template={template} />
      </Panel>
      <DataTable
        label="Systems"
        columns={priced ? [...systemColumns, costColumn] : systemColumns}
        rows={Systems.toSorted((a, b) => Number(a.AdminBox) - Number(b.AdminBox))}
        rowKey={({ Hostname }) => Hostname}
        empty={onlyNetwork}
      />
      {LaunchScriptParams.length > 0 && (
        <DataTable
          label="Parameters"
          columns={parameterColumns}
          rows={LaunchScriptParams}
          rowKey={({ Name }) => Name}
          empty={onlyNetwork}
        />
      )}
      <TemplateHostsPanel templateId={template.Id} />
      <SimpleGrid cols={{ lg: abilities.canEdit ? 2 : 1 }} style={{ alignItems: 'start' }}>
        {abilities.canEdit && <SharingPanel template={template} />}
        <VersionsPanel template={template} />
      </SimpleGrid>
    </Stack>
  );
}
