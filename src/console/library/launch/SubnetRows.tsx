import { Group, Input, Table, TextInput, VisuallyHidden } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { ApiForm } from '../../api/form.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { type BlankRange, nextSubnet, trimmed } from './blank-range.ts';

export function SubnetRows({ form }: { form: ApiForm<BlankRange> }) {
  const { Subnets } = form.values;
  return (
    <div>
      <Table
        aria-label="Subnets"
        withRowBorders={false}
        horizontalSpacing={4}
        verticalSpacing={4}
        layout="fixed"
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Th fw={500}>Name</Table.Th>
            <Table.Th fw={500}>CIDR</Table.Th>
            <Table.Th w={36}>
              <VisuallyHidden>Delete</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {Subnets.map(({ admin }, index) => {
            const subnet = admin ? 'admin subnet' : `subnet ${index}`;
            const look = { readOnly: admin, variant: admin ? 'filled' : 'default' };
            return (
              <Table.Tr key={index} style={{ verticalAlign: 'top' }}>
                <Table.Td>
                  <TextInput
                    aria-label={`Name of ${subnet}`}
                    {...look}
                    {...form.getInputProps(`Subnets.${index}.name`)}
                  />
                </Table.Td>
                <Table.Td>
                  <MonoInput
                    aria-label={`CIDR of ${subnet}`}
                    {...look}
                    {...form.getInputProps(`Subnets.${index}.cidr`)}
                  />
                </Table.Td>
                <Table.Td pt={6}>
                  <IconButton
                    label={`Delete ${subnet}`}
                    icon={IconTrash}
                    disabledReason={admin ? 'The Admin Box needs this subnet' : undefined}
                    onClick={() => form.removeListItem('Subnets', index)}
                  />
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
      <Group mt={6} ml={4}>
        <ActionButton
          size="xs"
          icon={IconPlus}
          disabledReason={Subnets.length < MAX_SUBNETS ? undefined : TOO_MANY_SUBNETS}
          onClick={() => {
            form.insertListItem('Subnets', nextSubnet(trimmed(form.values)));
            form.clearFieldError('Subnets');
          }}
        >
          Add Subnet
        </ActionButton>
        {form.errors.Subnets && (
          <Input.Error role="alert" fz="xs">
            {form.errors.Subnets}
          </Input.Error>
        )}
      </Group>
    </div>
  );
}
