import { Text } from '@mantine/core';
import { IconShieldLock } from '@tabler/icons-react';
import type { ListedVpnConfig } from '../../../contract/ranges/vpn/endpoints.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatSize } from '../../ui/format.ts';
import { type List, pageOf } from '../../ui/list.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { ConfigActions } from './ConfigActions.tsx';
import { ACCESS_NAMES, TYPE_NAMES } from './wording.ts';

const Detail = ({ children }: { children: string }) => (
  <Text c="dimmed" size="xs">
    {children}
  </Text>
);

function Status({ config: { Connection, Suspended } }: { config: ListedVpnConfig }) {
  if (Suspended) {
    return (
      <>
        <StatusBadge tone="warning">Suspended</StatusBadge>
        <Detail>Its owner lacks the permission</Detail>
      </>
    );
  }
  if (!Connection) return <StatusBadge tone="neutral">Offline</StatusBadge>;
  const { From, Since, BytesIn, BytesOut } = Connection;
  return (
    <>
      <StatusBadge tone="success" since={Since}>
        Connected
      </StatusBadge>
      <Detail>{`From ${From}, ${formatSize(BytesIn)} up, ${formatSize(BytesOut)} down`}</Detail>
    </>
  );
}

const owner: Column<ListedVpnConfig> = {
  header: 'Owner',
  cell: ({ Owner }) => (
    <>
      {Owner.Name}
      <Detail>{Owner.Email}</Detail>
    </>
  ),
};

const columnsOf = (withOwner: boolean): Column<ListedVpnConfig>[] => [
  { header: 'Name', cell: ({ CustName }) => <Text fw={500}>{CustName}</Text> },
  ...(withOwner ? [owner] : []),
  { header: 'Access', width: 100, cell: ({ Access }) => ACCESS_NAMES[Access] },
  { header: 'OS', width: 100, cell: ({ Type }) => TYPE_NAMES[Type] },
  { header: 'Address', width: 150, cell: ({ IpAddress }) => <Copyable>{IpAddress}</Copyable> },
  { header: 'Status', width: 290, cell: (config) => <Status config={config} /> },
  { header: 'Actions', kind: 'actions', width: 90, cell: (config) => <ConfigActions config={config} /> },
];

interface Props {
  configs: ListedVpnConfig[];
  list: List;
  withOwner: boolean;
}

export const ConfigsTable = ({ configs, list, withOwner }: Props) => (
  <DataTable
    label="VPN configs"
    columns={columnsOf(withOwner)}
    rowKey={({ UUID }) => UUID}
    {...pageOf(configs, list, ({ CustName, Owner, IpAddress }) => [
      CustName,
      Owner.Name,
      Owner.Email,
      IpAddress,
    ])}
    empty={
      <EmptyState icon={IconShieldLock} title="No VPN configs yet">
        Make one to work in this range with the tools on your own computer.
      </EmptyState>
    }
  />
);
