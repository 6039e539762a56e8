import { NativeSelect, Table, Text, TextInput, VisuallyHidden } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useId } from 'react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { MAX_RULES, TOO_MANY_RULES } from '../../../contract/ranges/network/endpoints.ts';
import { ALL_PROTOCOLS, allowAll, ANYWHERE, hasPorts } from '../../../contract/ranges/network/rules.ts';
import type { ApiForm } from '../../api/form.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { type Direction, rowOf, type SubnetValues } from './subnet-values.ts';

const PROTOCOLS = [
  { value: ALL_PROTOCOLS, label: 'All' },
  { value: 'tcp', label: 'TCP' },
  { value: 'udp', label: 'UDP' },
  { value: 'icmp', label: 'ICMP' },
];

const words = {
  Inbound: {
    peer: 'Source',
    purpose: "What may reach this subnet's systems, also from their neighbours. Replies always pass.",
    empty: 'No rules, so nothing can open a connection to these systems. Consoles still work.',
  },
  Outbound: {
    peer: 'Destination',
    purpose: "What this subnet's systems may connect to, their neighbours included.",
    empty: 'No rules, so these systems cannot open a connection to anything.',
  },
};

/** The blocks that a rule is likely to name. */
const KnownBlocks = ({ id, range }: { id: string; range: Range }) => (
  <datalist id={id}>
    {[
      [range.VpcCidr, 'Range network'],
      ...range.Subnets.map(({ CidrBlock, Name }) => [CidrBlock, Name]),
      [range.VpnParams.Admin.CidrRange, 'Admin VPN'],
      [range.VpnParams.User.CidrRange, 'Attacker VPN'],
      [ANYWHERE, 'Anywhere'],
    ].map(([cidr, name]) => (
      <option key={`${cidr} ${name}`} value={cidr}>
        {name}
      </option>
    ))}
  </datalist>
);

interface Props {
  range: Range;
  form: ApiForm<SubnetValues>;
  direction: Direction;
}

function RuleRow({
  form,
  direction,
  index,
  blocksId,
}: Omit<Props, 'range'> & { index: number; blocksId: string }) {
  const row = form.values.Subnet[direction][index];
  const rule = `${direction.toLowerCase()} rule ${index + 1}`;
  const input = (field: string) => form.getInputProps(`Subnet.${direction}.${index}.${field}`);
  const ports = row && hasPorts(row) ? input('ports') : { value: '*', disabled: true, readOnly: true };

  return (
    <Table.Tr style={{ verticalAlign: 'top' }}>
      <Table.Td>
        <NativeSelect aria-label={`Protocol of ${rule}`} data={PROTOCOLS} {...input('protocol')} />
      </Table.Td>
      <Table.Td>
        <MonoInput aria-label={`Ports of ${rule}`} placeholder="22 or 8000-8080" {...ports} />
      </Table.Td>
      <Table.Td>
        <MonoInput aria-label={`${words[direction].peer} of ${rule}`} list={blocksId} {...input('ipRange')} />
      </Table.Td>
      <Table.Td>
        <TextInput aria-label={`Description of ${rule}`} {...input('description')} />
      </Table.Td>
      <Table.Td pt={5}>
        <IconButton
          label={`Delete ${rule}`}
          icon={IconTrash}
          onClick={() => form.removeListItem(`Subnet.${direction}`, index)}
        />
      </Table.Td>
    </Table.Tr>
  );
}

export function RuleEditor({ range, form, direction }: Props) {
  const blocksId = useId();
  const rows = form.values.Subnet[direction];
  const { peer, purpose, empty } = words[direction];
  const blank = () => ({ ...rowOf(allowAll(range.VpcCidr, '')), protocol: 'tcp' as const, ports: '' });

  const add = (
    <ActionButton
      size="xs"
      icon={IconPlus}
      disabledReason={rows.length < MAX_RULES ? undefined : TOO_MANY_RULES}
      onClick={() => form.insertListItem(`Subnet.${direction}`, blank())}
    >
      Add Rule
    </ActionButton>
  );
  return (
    <Panel title={`${direction} rules`} description={purpose} actions={add}>
      <KnownBlocks id={blocksId} range={range} />
      {rows.length === 0 ? (
        <Text c="dimmed">{empty}</Text>
      ) : (
        <Table withRowBorders={false} horizontalSpacing={4} verticalSpacing={3} layout="fixed" mt={-6}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th fw={500} w="12%">
                Protocol
              </Table.Th>
              <Table.Th fw={500} w="20%">
                Ports
              </Table.Th>
              <Table.Th fw={500} w="24%">
                {peer}
              </Table.Th>
              <Table.Th fw={500}>Description</Table.Th>
              <Table.Th w={36}>
                <VisuallyHidden>Delete</VisuallyHidden>
              </Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map(({ key }, index) => (
              <RuleRow key={key} form={form} direction={direction} index={index} blocksId={blocksId} />
            ))}
          </Table.Tbody>
        </Table>
      )}
    </Panel>
  );
}
