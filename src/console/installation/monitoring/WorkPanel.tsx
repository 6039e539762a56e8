import { Text } from '@mantine/core';
import type { Work, WorkList } from '../../../contract/installation/operator/status.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { TextLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

function whereItIs({ Organisation, RangeName, VpcId: vpcId }: Work) {
  if (!Organisation) return <Text c="dimmed">Background job</Text>;
  return (
    <>
      {vpcId ? (
        <TextLink to="/labs/$vpcId/activity" params={{ vpcId }}>
          {RangeName}
        </TextLink>
      ) : (
        (RangeName ?? 'A deleted range')
      )}
      <Text c="dimmed" size="xs">
        {Organisation}
      </Text>
    </>
  );
}

const columnsFor = (detail: string, status: Column<Work>['cell']): Column<Work>[] => [
  { header: 'Work', width: '22%', cell: ({ Title }) => <Text fw={500}>{Title}</Text> },
  { header: 'Range', width: '22%', cell: whereItIs },
  {
    header: detail,
    cell: ({ Detail }) => <Text style={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>{Detail}</Text>,
  },
  { header: 'Status', width: 150, cell: status },
];

const KINDS = {
  running: {
    title: 'Running work',
    first: 'oldest',
    empty: 'Nothing is under way. Launches, snapshots and background jobs show here while they run.',
    columns: columnsFor('Stage', ({ Time }) => (
      <StatusBadge tone="info" busy since={Time}>
        Running
      </StatusBadge>
    )),
  },
  failed: {
    title: 'Failures',
    first: 'newest',
    empty: 'Nothing has failed in the last 24 hours.',
    columns: columnsFor('Cause', ({ Time }) => (
      <StatusBadge tone="critical" since={Time}>
        Failed
      </StatusBadge>
    )),
  },
};

export function WorkPanel({ kind, Total, Work: rows }: WorkList & { kind: keyof typeof KINDS }) {
  const { title, first, empty, columns } = KINDS[kind];
  const part = Total > rows.length && (
    <Text c="dimmed">
      The {first} {rows.length} of {Total.toLocaleString()}
    </Text>
  );
  return (
    <Panel title={title} actions={part} flush={Total > 0}>
      {Total > 0 ? (
        <Rows label={title} columns={columns} rows={rows} rowKey={({ Id }) => Id} />
      ) : (
        <Text c="dimmed">{empty}</Text>
      )}
    </Panel>
  );
}
