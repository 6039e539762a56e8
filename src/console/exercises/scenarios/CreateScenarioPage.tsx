import { Box, Textarea, TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { createScenario } from '../../../contract/exercises/scenarios/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ScenariosCrumb } from './labels.tsx';
import { useLinkedScenario } from './linked-scenario.ts';
import { ScenarioField } from './ScenarioField.tsx';

export function CreateScenarioPage() {
  const navigate = useNavigate();
  const linked = useLinkedScenario();
  const form = useApiForm(createScenario, {
    initialValues: {
      name: '',
      description: linked?.Description ?? '',
      baseScenarioId: linked?.ScenarioId ?? null,
    },
    toInput: (values) => values,
    failure: 'Failed to create scenario',
    success: (_reply, { name }) => `Created ${name}`,
    onSuccess: ({ ScenarioId: scenarioId }) =>
      navigate({ to: '/scenarios/$scenarioId', params: { scenarioId } }),
  });

  const cancel = (
    <ButtonLink to="/scenarios" variant="default">
      Cancel
    </ButtonLink>
  );
  return (
    <>
      <PageHeader parents={<ScenariosCrumb />} title="Create a scenario" />
      <Box maw="var(--form-width)">
        <Panel>
          <Form form={form} submitLabel="Create scenario" secondary={cancel}>
            <TextInput label="Name" {...form.getInputProps('name')} />
            <Textarea
              label="Description"
              autosize
              minRows={2}
              maxRows={8}
              {...form.getInputProps('description')}
            />
            <ScenarioField
              label="Base scenario"
              description="Copies its settings, documents and tasks. Later changes to either leave the other alone."
              value={form.values.baseScenarioId}
              onChoose={(base) =>
                form.setValues({
                  baseScenarioId: base?.ScenarioId ?? null,
                  description: form.values.description || (base?.Description ?? ''),
                })
              }
            />
          </Form>
        </Panel>
      </Box>
    </>
  );
}
