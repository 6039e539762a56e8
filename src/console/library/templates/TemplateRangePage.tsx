import { NativeSelect, Text } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { createTemplate } from '../../../contract/library/templates/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { rangeCaptureProblem } from '../../ranges/snapshots/problems.ts';
import { SavingInWords } from '../../ranges/snapshots/saving.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { templatesQuery } from './queries.ts';
import { TemplateFields } from './TemplateFields.tsx';

const kinds = [
  { value: 'template', label: 'New template', detail: 'Private until you share it.' },
  { value: 'version', label: 'New version of a template', detail: 'Its ranges can then update to this.' },
];

export function TemplateRangePage() {
  const range = useRange();
  const navigate = useNavigate();
  const editable = useSuspenseQuery(templatesQuery).data.templates.filter(
    ({ abilities, state }) => abilities.canEdit && state === 'ready',
  );
  const suggested = editable.find(({ id }) => id === range.LaunchInfo.Template) ?? editable[0];
  const form = useApiForm(createTemplate, {
    initialValues: {
      kind: 'template',
      templateId: suggested?.id,
      name: range.Name,
      description: range.Description,
      locked: range.Legacy,
    },
    toInput: ({ kind, templateId, ...details }) => ({
      vpcId: range.VpcId,
      ...(kind === 'version' ? { templateId } : details),
    }),
    failure: 'Failed to start range template',
    success: `Templating ${range.Name}`,
    onSuccess: () => navigate({ to: '/templates' }),
  });
  const problem = rangeCaptureProblem(range);
  const isVersion = form.values.kind === 'version';
  const target = editable.find(({ id }) => id === form.values.templateId);

  return (
    <Panel
      title="Template this range"
      description="Save its network, disks, credentials, documents and launch scripts, to launch identical copies."
    >
      <Form
        form={form}
        submitLabel={isVersion ? 'Create version' : 'Create template'}
        submitDisabled={Boolean(problem)}
      >
        {problem && <Notice tone="warning">{problem}</Notice>}
        {suggested && <ChoiceCards label="Save as" choices={kinds} {...form.getInputProps('kind')} />}
        {isVersion ? (
          <NativeSelect
            label="New version of"
            description="The new version has this range's documents. Earlier versions keep theirs."
            data={editable.map(({ id, name }) => ({ value: id, label: name }))}
            {...form.getInputProps('templateId')}
          />
        ) : (
          <TemplateFields form={form} />
        )}
        {isVersion && (target?.public || target?.shared) && (
          <Notice tone="warning">
            {target.name} is {target.public ? 'public' : 'shared'}. Whoever can launch it gets this range’s
            disks, credentials, parameters and admin documents.
          </Notice>
        )}
        <Text c="dimmed">
          <SavingInWords range={range} />
        </Text>
      </Form>
    </Panel>
  );
}
