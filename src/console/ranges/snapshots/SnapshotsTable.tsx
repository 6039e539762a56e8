import { Text } from '@mantine/core';
import { IconCamera } from '@tabler/icons-react';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatSize } from '../../ui/format.ts';
import { pageOf, useList } from '../../ui/list.ts';
import { Time } from '../../ui/Time.tsx';
import { SavingStatus } from './SavingStatus.tsx';
import { SnapshotActions, type SnapshotRow } from './SnapshotActions.tsx';

const name: Column<SnapshotRow> = {
  header: 'Name',
  cell: ({ snapshot }) => <Text fw={500}>{snapshot.CustomerName}</Text>,
};
const system: Column<SnapshotRow> = { header: 'System', cell: (row) => row.system?.Name };
const details: Column<SnapshotRow>[] = [
  { header: 'Status', cell: ({ snapshot }) => <SavingStatus {...snapshot} /> },
  { header: 'Taken', cell: ({ snapshot }) => <Time at={snapshot.CreateDate} /> },
  {
    header: 'Storage',
    kind: 'number',
    cell: ({ snapshot }) => (snapshot.Bytes > 0 ? formatSize(snapshot.Bytes) : 'None'),
  },
  { header: 'Actions', kind: 'actions', cell: (row) => <SnapshotActions {...row} /> },
];

export function SnapshotsTable({ rows, withSystems }: { rows: SnapshotRow[]; withSystems?: boolean }) {
  const list = useList();
  const newestFirst = rows.toSorted((a, b) => b.snapshot.CreateDate - a.snapshot.CreateDate);
  return (
    <DataTable
      label="Snapshots"
      columns={withSystems ? [name, system, ...details] : [name, ...details]}
      rowKey={(row) => `${row.system?.InstanceId} ${row.snapshot.SnapId}`}
      {...pageOf(newestFirst, list, (row) => [row.snapshot.CustomerName])}
      empty={
        <EmptyState icon={IconCamera} title="No snapshots yet">
          Add a system, and its original appears here.
        </EmptyState>
      }
    />
  );
}
