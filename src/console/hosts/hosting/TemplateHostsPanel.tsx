import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { HostOption } from '../../../contract/hosts/hosting.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { hostChoicesQuery } from './queries.ts';
import { isWorthAsking, placementInWords } from './wording.ts';

const badges = {
  here: <StatusBadge tone="success">Ready</StatusBadge>,
  'to copy': <StatusBadge tone="neutral">Not copied yet</StatusBadge>,
  copying: (
    <StatusBadge tone="info" busy>
      Copying
    </StatusBadge>
  ),
  rebuilt: <StatusBadge tone="warning">Without its disks</StatusBadge>,
};

const columns: Column<HostOption>[] = [
  { header: 'Host', width: 200, cell: ({ Name }) => <Text fw={500}>{Name}</Text> },
  {
    header: 'Status',
    width: 180,
    cell: ({ Disks }) => (Disks ? badges[Disks] : <StatusBadge tone="critical">Cannot launch</StatusBadge>),
  },
  { header: 'Detail', cell: (host) => <Text c="dimmed">{placementInWords(host)}</Text> },
];

export function TemplateHostsPanel({ templateId }: { templateId: string }) {
  const { data: choices } = useQuery(hostChoicesQuery({ LabId: templateId }));
  if (!choices || !isWorthAsking(choices)) return null;
  return (
    <Panel title="Where it can run" flush>
      <Rows label="Hosts" columns={columns} rows={choices.Hosts} rowKey={({ Id }) => Id} />
    </Panel>
  );
}
