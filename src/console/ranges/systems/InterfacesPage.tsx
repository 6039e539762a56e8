import { Stack } from '@mantine/core';
import { IconNetwork, IconTrash } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { gatewayOf } from '../../../contract/ranges/network/addresses.ts';
import { legacyNetworkProblem } from '../../../contract/ranges/network/restrictions.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { saveSystemNetwork } from '../../../contract/ranges/systems/settings.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Form } from '../../ui/Form.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { useRange } from '../lifecycle/queries.ts';
import { addressProblem } from '../network/addresses.ts';
import { AddressFields } from '../network/AddressFields.tsx';
import { changeProblem } from './change-problem.ts';
import { useSystem } from './current-system.ts';

interface Props {
  range: Range;
  system: System;
}

const problemOf = ({ range, system }: Props) =>
  legacyNetworkProblem(range.Legacy) ?? changeProblem(range, system);

function AddInterface({ range, system }: Props) {
  const subnets = range.Subnets.filter(({ Admin }) => !Admin);
  const elsewhere = subnets.find(({ Id }) => Id !== system.NetworkInterfaces[0]?.SubnetId);
  const form = useApiForm(saveSystemNetwork, {
    initialValues: { SubnetId: elsewhere?.Id ?? '', IpAddress: '' },
    toInput: (values) => ({ ...values, VpcId: range.VpcId, InstanceId: system.InstanceId }),
    validate: (values) => ({
      SubnetId: values.SubnetId ? undefined : 'You need to choose a subnet',
      IpAddress: addressProblem(range, values),
    }),
    failure: 'Failed to save changes',
    onSuccess: () => toast.info('Adding interface... This may take a few moments.'),
  });

  return (
    <Panel title="Second interface" description="It joins the system to another subnet, without a reboot.">
      <Locked reason={problemOf({ range, system })}>
        <Form form={form} submitLabel="Add Interface">
          <AddressFields subnets={subnets} form={form} />
        </Form>
      </Locked>
    </Panel>
  );
}

function DeleteInterface({ range, system, IpAddress }: Props & { IpAddress: string }) {
  const remove = useAction(saveSystemNetwork, {
    failure: 'Failed to save changes',
    onSuccess: () => toast.info('Deleting interface... This may take a few moments.'),
  });
  const ask = () =>
    confirm({
      title: `Delete the interface ${IpAddress}?`,
      message: 'Connections through it are cut. The system keeps running.',
      confirmLabel: 'Delete Interface',
      danger: true,
      onConfirm: () =>
        remove.mutateAsync({ VpcId: range.VpcId, InstanceId: system.InstanceId, IpAddress, Delete: true }),
    });
  return (
    <IconButton
      label={`Delete ${IpAddress}`}
      icon={IconTrash}
      disabledReason={problemOf({ range, system })}
      onClick={ask}
    />
  );
}

export function InterfacesPage() {
  const range = useRange();
  const system = useSystem();
  const rows = system.NetworkInterfaces.map(({ SubnetId, IpAddress }, index) => ({
    IpAddress,
    second: index > 0,
    subnet: range.Subnets.find(({ Id }) => Id === SubnetId),
  }));
  const columns: Column<(typeof rows)[number]>[] = [
    { header: 'Interface', cell: ({ second }) => (second ? 'Second' : 'Primary') },
    { header: 'Address', cell: ({ IpAddress }) => <Copyable>{IpAddress}</Copyable> },
    { header: 'Subnet', cell: ({ subnet }) => subnet?.Name },
    { header: 'CIDR', cell: ({ subnet }) => subnet && <Copyable>{subnet.CidrBlock}</Copyable> },
    { header: 'Gateway', cell: ({ subnet }) => subnet && <Copyable>{gatewayOf(subnet.CidrBlock)}</Copyable> },
    {
      header: 'Actions',
      kind: 'actions',
      cell: ({ second, IpAddress }) =>
        second && <DeleteInterface range={range} system={system} IpAddress={IpAddress} />,
    },
  ];

  return (
    <Stack>
      <DataTable
        label="Network interfaces"
        columns={columns}
        rows={rows}
        rowKey={({ IpAddress }) => IpAddress}
        empty={<EmptyState icon={IconNetwork} title="No network interfaces" />}
      />
      {rows.length < 2 && !system.AdminBox && <AddInterface range={range} system={system} />}
    </Stack>
  );
}
