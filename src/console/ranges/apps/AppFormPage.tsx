import { Box, Checkbox, Textarea, TextInput } from '@mantine/core';
import { Navigate, useNavigate } from '@tanstack/react-router';
import { saveApp } from '../../../contract/ranges/apps/endpoints.ts';
import type { App } from '../../../contract/ranges/apps/entities.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { listOf, useApp } from './current-app.ts';

function AppForm({ range, app }: { range: Range; app?: App }) {
  const navigate = useNavigate();
  const form = useEditForm(saveApp, {
    always: app ? ['VpcId', 'AppId'] : ['VpcId', 'AppName', 'Url'],
    stored: {
      AppName: app?.Name ?? '',
      AppDesc: app?.Description ?? '',
      Url: app?.Url ?? '',
      Attacker: app?.Attacker ?? false,
    },
    toInput: (values) => ({ ...values, VpcId: range.VpcId, AppId: app?.Id }),
    failure: 'Failed to update lab app',
    success: (_reply, input) => `Saved ${input.AppName}`,
    onSuccess: () => navigate(listOf(range)),
  });
  const example = range.Systems.find(({ AdminBox, Attacker }) => !AdminBox && !Attacker)?.Hostname ?? 'web';
  const cancel = (
    <ButtonLink {...listOf(range)} activeOptions={{ exact: true }} variant="default">
      Cancel
    </ButtonLink>
  );

  return (
    <Box maw="var(--form-width)">
      <Panel title={app ? `Edit ${app.Name}` : 'New application'}>
        <Form form={form} submitLabel="Save" secondary={cancel}>
          <TextInput label="Name" {...form.getInputProps('AppName')} />
          <MonoInput
            label="URL"
            description="Name a system of this range by its hostname or address. A self-signed certificate is fine."
            placeholder={`http://${example}:8080/`}
            {...form.getInputProps('Url')}
          />
          <Textarea label="Description" rows={2} {...form.getInputProps('AppDesc')} />
          <Checkbox
            label="Attacker application"
            description="Users with Limited permission can reach it, whatever the firewall rules say."
            {...form.getInputProps('Attacker', { type: 'checkbox' })}
          />
        </Form>
      </Panel>
    </Box>
  );
}

export const NewAppPage = () => <AppForm range={useRange()} />;

export function EditAppPage() {
  const range = useRange();
  const app = useApp(range);
  if (!app) return <Navigate {...listOf(range)} replace />;
  return <AppForm key={app.Id} range={range} app={app} />;
}
