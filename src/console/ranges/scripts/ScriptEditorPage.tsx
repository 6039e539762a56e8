import { Checkbox, Group, NativeSelect, Textarea } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { linkOptions, Navigate, useNavigate, useParams } from '@tanstack/react-router';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { saveScript } from '../../../contract/ranges/scripts/endpoints.ts';
import { scriptOrderProblem, scriptProblems } from '../../../contract/ranges/scripts/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { scriptsQuery } from './queries.ts';
import { SCRIPT_TYPES } from './wording.ts';

const scriptsPage = (vpcId: string) =>
  linkOptions({ to: '/labs/$vpcId/settings/scripts', params: { vpcId } });

const CODE = {
  resize: 'vertical',
  wrap: 'off',
  spellCheck: false,
  autoCapitalize: 'off',
  styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)' } },
} as const;

function ScriptEditor({ range, system: { InstanceId, Name } }: { range: Range; system: System }) {
  const { VpcId } = range;
  const navigate = useNavigate();
  const { Scripts } = useSuspenseQuery(scriptsQuery(VpcId)).data;
  const {
    Type = 'ssh',
    Source = '',
    Setup = '',
    After = [],
  } = Scripts.find((script) => script.InstanceId === InstanceId) ?? {};
  const order = Scripts.map((script) => [script.InstanceId, script.After] as const);
  const form = useEditForm(saveScript, {
    always: ['VpcId', 'InstanceId', 'Type', 'Source', 'After'],
    stored: { Type, Source, Setup, After },
    toInput: (values) => ({ ...values, VpcId, InstanceId }),
    validate: (values) => ({
      ...scriptProblems(values),
      After: scriptOrderProblem(InstanceId, new Map([...order, [InstanceId, values.After]])),
    }),
    failure: 'Failed to save changes',
    success: `Saved the script of ${Name}`,
    onSuccess: () => navigate(scriptsPage(VpcId)),
  });

  const others = range.Systems.filter((other) => !other.AdminBox && other.InstanceId !== InstanceId);
  const prefix = form.values.Type === 'ssh' ? '$' : '$env:';
  const parameters = range.LaunchScriptParams.map((parameter) => prefix + parameter.Name).join(', ');
  const cancel = (
    <ButtonLink {...scriptsPage(VpcId)} variant="default">
      Cancel
    </ButtonLink>
  );

  return (
    <Panel
      title={`Launch script of ${Name}`}
      description="Saving does not run it. Try it with Run in the table."
    >
      <Form form={form} submitLabel="Save script" secondary={cancel}>
        <NativeSelect
          label="Language"
          w={240}
          data={Object.entries(SCRIPT_TYPES).map(([value, label]) => ({ value, label }))}
          {...form.getInputProps('Type')}
        />
        <Textarea
          label="Script"
          description={
            parameters ? `Parameters: ${parameters}` : 'It fails if it ends with an exit code other than 0.'
          }
          rows={16}
          {...CODE}
          {...form.getInputProps('Source')}
        />
        {Setup && (
          <Textarea
            label="Set-up"
            description="It builds the disk first, and runs again only if you change it. Copies of the disk do not run it."
            rows={10}
            {...CODE}
            {...form.getInputProps('Setup')}
          />
        )}
        {others.length > 0 && (
          <Checkbox.Group
            label="Run after"
            description="It waits until these are up and their own scripts have succeeded."
            {...form.getInputProps('After')}
          >
            <Group my={6}>
              {others.map((other) => (
                <Checkbox key={other.InstanceId} value={other.InstanceId} label={other.Name} />
              ))}
            </Group>
          </Checkbox.Group>
        )}
      </Form>
    </Panel>
  );
}

export function ScriptEditorPage() {
  const { vpcId, instanceId } = useParams({ from: '/_app/labs/$vpcId/settings/scripts/$instanceId' });
  const range = useRange();
  const system = range.Systems.find(({ InstanceId, AdminBox }) => InstanceId === instanceId && !AdminBox);
  return system ? (
    <ScriptEditor key={instanceId} range={range} system={system} />
  ) : (
    <Navigate {...scriptsPage(vpcId)} replace />
  );
}
