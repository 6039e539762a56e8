import { Checkbox, NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { updateScenario } from '../../../contract/exercises/scenarios/endpoints.ts';
import type { Scenario } from '../../../contract/exercises/scenarios/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { messageOf } from '../../api/failures.ts';
import { templateQuery } from '../../library/templates/queries.ts';
import { Form } from '../../ui/Form.tsx';
import { TemplateField } from '../events/TemplateField.tsx';
import { DIFFICULTY_LABELS, TYPE_LABELS } from './labels.tsx';

const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

function useAttackerSystems(templateId: string | null) {
  const { data, error } = useQuery({ ...templateQuery(templateId ?? ''), enabled: templateId !== null });
  const options = data?.Template.Systems.filter(({ Attacker }) => Attacker).map(({ Name, IpAddress }) => ({
    value: IpAddress,
    label: `${Name} (${IpAddress})`,
  }));
  return { options, failure: error && messageOf(error, 'Failed to load template info') };
}

export function ScenarioSettingsForm({ scenario }: { scenario: Scenario }) {
  const form = useEditForm(updateScenario, {
    always: ['id'],
    stored: {
      name: scenario.Name,
      description: scenario.Description,
      templateId: scenario.TemplateId ?? null,
      participantSystemId: scenario.ParticipantSystemId ?? '',
      type: scenario.ScenarioType,
      difficulty: scenario.Difficulty,
      keyTakeaways: scenario.KeyTakeaways,
      containsMalware: scenario.ContainsMalware,
    },
    toInput: (values) => ({ ...values, id: scenario.ScenarioId }),
    failure: 'Failed to update scenario settings',
    success: 'Scenario settings saved',
  });
  const { options, failure } = useAttackerSystems(form.values.templateId);

  return (
    <Form form={form} submitLabel="Save">
      <TextInput label="Name" {...form.getInputProps('name')} />
      <Textarea label="Description" autosize minRows={2} maxRows={8} {...form.getInputProps('description')} />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NativeSelect label="Type" data={optionsOf(TYPE_LABELS)} {...form.getInputProps('type')} />
        <NativeSelect
          label="Difficulty"
          data={optionsOf(DIFFICULTY_LABELS)}
          {...form.getInputProps('difficulty')}
        />
      </SimpleGrid>
      <TemplateField
        current={scenario}
        {...form.getInputProps('templateId')}
        onChange={(templateId) => form.setValues({ templateId, participantSystemId: '' })}
      />
      <NativeSelect
        label="Participant system"
        description={
          options?.length === 0
            ? 'This template has no Attacker system, so participants can open none of its systems.'
            : "The Attacker system that a participant's main Connect button opens."
        }
        disabled={!options?.length}
        data={[{ value: '', label: 'Not chosen' }, ...(options ?? [])]}
        {...form.getInputProps('participantSystemId')}
        error={failure ?? form.errors.participantSystemId}
      />
      <Textarea
        label="Key takeaways"
        description="One on each line. They show on the scenario's card, and to participants with the debrief."
        autosize
        minRows={3}
        {...form.getInputProps('keyTakeaways')}
      />
      <Checkbox
        label="Contains malware"
        description="Warns whoever runs it. Events made from it from now on have no Internet, and nobody can turn that on."
        {...form.getInputProps('containsMalware', { type: 'checkbox' })}
      />
    </Form>
  );
}
