import { Table, Text, TextInput, VisuallyHidden } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { saveParameters } from '../../../contract/ranges/scripts/endpoints.ts';
import { MAX_PARAMETERS } from '../../../contract/ranges/scripts/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function ParametersPanel({ range }: { range: Range }) {
  const form = useEditForm(saveParameters, {
    always: ['VpcId', 'Parameters', 'Version'],
    stored: { Parameters: range.LaunchScriptParams },
    toInput: (values) => ({ ...values, VpcId: range.VpcId, Version: range.LaunchScriptParamsVersion }),
    failure: 'Failed to save changes',
    success: 'Saved the parameters',
  });
  const parameters = form.values.Parameters;
  const input = (index: number, field: string) => ({
    'aria-label': `${field} of parameter ${index + 1}`,
    ...form.getInputProps(`Parameters.${index}.${field}`),
  });
  const add = (
    <ActionButton
      mr="auto"
      icon={IconPlus}
      disabledReason={
        parameters.length < MAX_PARAMETERS
          ? undefined
          : `A range can have at most ${MAX_PARAMETERS} parameters`
      }
      onClick={() => form.insertListItem('Parameters', { Name: '', Value: '', Description: '' })}
    >
      Add parameter
    </ActionButton>
  );

  return (
    <Panel
      title="Parameters"
      description="Environment variables of every script. Whoever launches the template sees the values, and may give others."
    >
      <Form form={form} submitLabel="Save parameters" secondary={add}>
        {parameters.length === 0 ? (
          <Text c="dimmed">The scripts have no parameters.</Text>
        ) : (
          <Table
            aria-label="Parameters"
            withRowBorders={false}
            horizontalSpacing={4}
            verticalSpacing={4}
            fz="xs"
          >
            <Table.Thead>
              <Table.Tr>
                <Table.Th w="25%">Name</Table.Th>
                <Table.Th w="30%">Value</Table.Th>
                <Table.Th>Description</Table.Th>
                <Table.Th w={36}>
                  <VisuallyHidden>Actions</VisuallyHidden>
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {parameters.map((_parameter, index) => (
                <Table.Tr key={index} style={{ verticalAlign: 'top' }}>
                  <Table.Td>
                    <MonoInput {...input(index, 'Name')} />
                  </Table.Td>
                  <Table.Td>
                    <MonoInput {...input(index, 'Value')} />
                  </Table.Td>
                  <Table.Td>
                    <TextInput {...input(index, 'Description')} />
                  </Table.Td>
                  <Table.Td pt={7}>
                    <IconButton
                      label={`Remove parameter ${index + 1}`}
                      icon={IconTrash}
                      onClick={() => form.removeListItem('Parameters', index)}
                    />
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Form>
    </Panel>
  );
}
