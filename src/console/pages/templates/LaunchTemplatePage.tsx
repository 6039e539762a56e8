import { Divider, Textarea, TextInput } from '@mantine/core';
import { useQuery, useSuspenseQuery } from '@tanstack/react-query';
import { useNavigate, useParams } from '@tanstack/react-router';
import type { TemplateSummary } from '../../../contract/library/templates/entities.ts';
import { launchRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { type ApiForm, useApiForm } from '../../api/form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { HostChoice } from '../../hosts/hosting/HostChoice.tsx';
import { hostChoicesQuery } from '../../hosts/hosting/queries.ts';
import { LaunchWizard } from '../../library/launch/LaunchWizard.tsx';
import { templateQuery, templatesQuery } from '../../library/templates/queries.ts';
import { TemplateFacts } from '../../library/templates/TemplateFacts.tsx';
import { RangesCrumb } from '../../ranges/lifecycle/RangesCrumb.tsx';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import type { Step } from '../../ui/Wizard.tsx';
import { NoTemplates } from './TemplatesPage.tsx';

type Choice = Pick<TemplateSummary, 'id' | 'name' | 'description'>;

/** `Variables` holds only what was changed. The server fills in the template's own values. */
const valuesFor = (template?: Choice) => ({
  LabId: template?.id ?? '',
  Name: template?.name ?? '',
  Description: template?.description ?? '',
  Host: '',
  Variables: {} as Record<string, string>,
});

function RangeDetails({ form }: { form: ApiForm<ReturnType<typeof valuesFor>> }) {
  const { LabId, Variables } = form.values;
  const hosts = useQuery(hostChoicesQuery({ LabId })).data;
  const changed = new Map(Object.entries(Variables));
  return (
    <>
      <TextInput label="Range Name" {...form.getInputProps('Name')} />
      <Textarea label="Range Description" rows={2} {...form.getInputProps('Description')} />
      <HostChoice choices={hosts} {...form.getInputProps('Host')} />
      <Loaded query={useQuery(templateQuery(LabId))} failure="Failed to load template details">
        {({ Template }) => (
          <>
            {Template.LaunchScriptParams.map(({ Name, Value, Description }) => (
              <MonoInput
                key={Name}
                label={Name}
                description={Description}
                value={changed.get(Name) ?? Value}
                error={form.errors[`Variables.${Name}`]}
                onChange={({ currentTarget: { value } }) =>
                  form.setFieldValue('Variables', { ...Variables, [Name]: value })
                }
              />
            ))}
            <Divider />
            <TemplateFacts template={Template} />
          </>
        )}
      </Loaded>
    </>
  );
}

function TemplateWizard({ fixed, choices = [] }: { fixed?: Choice; choices?: Choice[] }) {
  const navigate = useNavigate();
  const form = useApiForm(launchRange, {
    initialValues: valuesFor(fixed),
    toInput: (values) => ({ ...values, Host: values.Host || undefined }),
    validate: ({ LabId }) => ({ LabId: LabId ? undefined : 'You need to choose a template' }),
    failure: 'Failed to launch range',
    success: (_reply, { Name }) => `Launching ${Name}`,
    onSuccess: ({ VpcId }) => navigate({ to: '/labs/$vpcId', params: { vpcId: VpcId } }),
  });

  const choose: Step = {
    title: 'Choose a template',
    fields: ['LabId'],
    content: (
      <ChoiceCards
        label="Template"
        choices={choices.map(({ id, name, description }) => ({
          value: id,
          label: name,
          detail: description,
        }))}
        value={form.values.LabId}
        error={form.errors.LabId}
        onChange={(chosen) => form.setValues(valuesFor(choices.find(({ id }) => id === chosen)))}
      />
    ),
  };
  const details: Step = {
    title: 'Name the range',
    fields: ['Name', 'Description', 'Host', 'Variables'],
    content: <RangeDetails form={form} />,
  };
  return (
    <LaunchWizard
      title={fixed ? `Launch ${fixed.name}` : 'From a template'}
      form={form}
      steps={fixed ? [details] : [choose, details]}
    />
  );
}

export function PickTemplatePage() {
  const ready = useSuspenseQuery(templatesQuery).data.templates.filter(({ state }) => state === 'ready');
  if (ready.length > 0) return <TemplateWizard choices={ready} />;
  return (
    <>
      <PageHeader parents={<RangesCrumb />} title="From a template" />
      <Panel flush>
        <NoTemplates />
      </Panel>
    </>
  );
}

export function LaunchTemplatePage() {
  const { templateId } = useParams({ from: '/_app/launch/$templateId' });
  const { Id, Name, Description } = useSuspenseQuery(templateQuery(templateId)).data.Template;
  return <TemplateWizard key={Id} fixed={{ id: Id, name: Name, description: Description }} />;
}
