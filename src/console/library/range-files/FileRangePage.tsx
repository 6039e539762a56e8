import { Group, Loader, Stack, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { launchRangeFile, type SourceFiles } from '../../../contract/library/range-files/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { HostChoice } from '../../hosts/hosting/HostChoice.tsx';
import { hostChoicesQuery } from '../../hosts/hosting/queries.ts';
import { RangesCrumb } from '../../ranges/lifecycle/RangesCrumb.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ChangeList } from './ChangeList.tsx';
import { FileFaults, useDryRun } from './dry-run.tsx';
import { SourceChooser } from './SourceChooser.tsx';

interface Props {
  Files: SourceFiles;
  Host: string | undefined;
  plan: OutputOf<typeof launchRangeFile>;
}

export function LaunchForm({ Files, Host, plan }: Props) {
  const navigate = useNavigate();
  const form = useApiForm(launchRangeFile, {
    initialValues: {
      Name: plan.Name,
      Variables: Object.fromEntries(plan.Parameters.map(({ Name, Value }) => [Name, Value])),
    },
    toInput: (values) => ({ ...values, Files, Host }),
    failure: 'Failed to launch range',
    success: ({ Name }) => `Launching ${Name}`,
    onSuccess: ({ VpcId: vpcId = '' }) => navigate({ to: '/labs/$vpcId', params: { vpcId } }),
  });
  const exit = (
    <ButtonLink to="/labs" variant="default">
      Exit
    </ButtonLink>
  );
  return (
    <Panel title="What it launches">
      <Form form={form} submitLabel="Launch" secondary={exit}>
        <ChangeList changes={plan.Changes.filter(({ Kind }) => Kind !== 'range')} />
        <TextInput label="Name" {...form.getInputProps('Name')} />
        {plan.Parameters.map(({ Name, Description }) => (
          <MonoInput
            key={Name}
            label={Name}
            description={Description}
            {...form.getInputProps(`Variables.${Name}`)}
          />
        ))}
      </Form>
    </Panel>
  );
}

export function FileRangePage() {
  const dryRun = useDryRun(launchRangeFile);
  const hosts = useQuery(hostChoicesQuery({})).data;
  const { Files, Host } = dryRun.variables ?? {};

  return (
    <>
      <PageHeader
        parents={<RangesCrumb />}
        title="From a file"
        actions={
          <ButtonLink to="/launch/ludus" variant="default">
            Convert a Ludus config
          </ButtonLink>
        }
      />
      <Stack maw="var(--form-width)">
        <Panel
          title="Range file"
          description="A range as text, to keep in git. Any range exports as one, from its Settings."
        >
          <Stack>
            <SourceChooser onChoose={(chosen) => dryRun.mutate({ Files: chosen, Host })} />
            {Files && (
              <HostChoice
                choices={hosts}
                value={Host}
                onChange={(chosen) => dryRun.mutate({ Files, Host: chosen })}
              />
            )}
            {dryRun.isPending && (
              <Group gap="xs">
                <Loader size={14} />
                <Text c="dimmed">Reading the file</Text>
              </Group>
            )}
            <FileFaults error={dryRun.error} />
          </Stack>
        </Panel>
        {Files && dryRun.data && (
          <LaunchForm key={dryRun.submittedAt} Files={Files} Host={Host} plan={dryRun.data} />
        )}
      </Stack>
    </>
  );
}
