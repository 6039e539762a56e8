import { Badge, Group, Stack, Text } from '@mantine/core';
import { IconNetwork, IconPlus, IconTrash } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { Range, Subnet } from '../../../contract/ranges/lifecycle/entities.ts';
import { contains } from '../../../contract/ranges/network/addresses.ts';
import { saveSubnet } from '../../../contract/ranges/network/endpoints.ts';
import {
  legacyNetworkProblem,
  subnetDeletionProblem,
} from '../../../contract/ranges/network/restrictions.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { TextLink } from '../../ui/links.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { addressesIn } from './addresses.ts';

interface Props {
  range: Range;
  subnet: Subnet;
}

const SubnetName = ({ range, subnet }: Props) => (
  <>
    <Group gap="xs">
      <TextLink
        to="/labs/$vpcId/settings/subnets/$subnetId"
        params={{ vpcId: range.VpcId, subnetId: subnet.Id }}
        c="inherit"
        fw={500}
      >
        {subnet.Name}
      </TextLink>
      {subnet.Admin && <Badge variant="default">Admin Box</Badge>}
      {contains(subnet.CidrBlock, range.AttackerInterface) && <Badge variant="default">Attacker VPN</Badge>}
    </Group>
    <Text c="dimmed" fz="xs" lineClamp={1}>
      {subnet.Description}
    </Text>
  </>
);

function DeleteSubnet({ range, subnet: { Id, Name, CidrBlock } }: Props) {
  const remove = useAction(saveSubnet, { failure: 'Failed to delete subnet', success: `Deleted ${Name}` });
  const ask = () =>
    confirm({
      title: `Delete ${Name}?`,
      message: `The subnet ${CidrBlock} and its rules are removed.`,
      confirmLabel: 'Delete Subnet',
      danger: true,
      onConfirm: () => remove.mutateAsync({ VpcId: range.VpcId, SubnetId: Id, Delete: true }),
    });
  const problem = legacyNetworkProblem(range.Legacy) ?? subnetDeletionProblem(CidrBlock, addressesIn(range));
  return <IconButton label={`Delete ${Name}`} icon={IconTrash} disabledReason={problem} onClick={ask} />;
}

const columnsOf = (range: Range): Column<Subnet>[] => [
  { header: 'Name', cell: (subnet) => <SubnetName range={range} subnet={subnet} /> },
  { header: 'CIDR', cell: ({ CidrBlock }) => <Copyable>{CidrBlock}</Copyable> },
  {
    header: 'Systems',
    cell: ({ Id }) =>
      range.Systems.filter((system) => system.NetworkInterfaces.some(({ SubnetId }) => SubnetId === Id))
        .length,
  },
  { header: 'Inbound', cell: ({ Inbound }) => counted(Inbound.length, 'rule') },
  { header: 'Outbound', cell: ({ Outbound }) => counted(Outbound.length, 'rule') },
  { header: 'Actions', kind: 'actions', cell: (subnet) => <DeleteSubnet range={range} subnet={subnet} /> },
];

export function SubnetsPage() {
  const range = useRange();
  const list = useList();
  const navigate = useNavigate();
  const full = range.Subnets.length >= MAX_SUBNETS;

  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <SearchBox list={list} label="Search subnets" />
        <ActionButton
          variant="filled"
          icon={IconPlus}
          disabledReason={full ? TOO_MANY_SUBNETS : legacyNetworkProblem(range.Legacy)}
          onClick={() =>
            navigate({ to: '/labs/$vpcId/settings/subnets/create', params: { vpcId: range.VpcId } })
          }
        >
          New Subnet
        </ActionButton>
      </Group>
      <DataTable
        label="Subnets"
        columns={columnsOf(range)}
        rowKey={({ Id }) => Id}
        empty={<EmptyState icon={IconNetwork} title="No subnets" />}
        {...pageOf(range.Subnets, list, ({ Name, Description, CidrBlock }) => [Name, Description, CidrBlock])}
      />
    </Stack>
  );
}
