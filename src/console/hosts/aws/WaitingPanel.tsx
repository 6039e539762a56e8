import { Anchor, Button, List, Stack } from '@mantine/core';
import { cancelAwsSetup, connectRole } from '../../../contract/hosts/aws/endpoints.ts';
import type { AwsSetup } from '../../../contract/hosts/aws/entities.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { TemplateButton } from './TemplateButton.tsx';

function Steps({ setup: { SetupUrl, QuickCreate, CallsBack } }: { setup: AwsSetup }) {
  return (
    <List type="ordered" spacing={6} size="sm">
      {!QuickCreate && <List.Item>Download the template.</List.Item>}
      <List.Item>
        <Anchor href={SetupUrl} target="_blank" rel="noreferrer" underline="always">
          Open CloudFormation
        </Anchor>
        {QuickCreate ? ', where the stack is filled in.' : ', upload the template, and name the stack.'}
      </List.Item>
      <List.Item>Allow it to create IAM resources, and create the stack.</List.Item>
      <List.Item>
        {CallsBack
          ? "The stack reports back within a minute or two. If it cannot reach this server, paste the RoleArn from the stack's outputs."
          : "AWS cannot reach this server's address, so paste the RoleArn from the stack's outputs."}
      </List.Item>
    </List>
  );
}

export function WaitingPanel({ setup }: { setup: AwsSetup }) {
  const cancel = useAction(cancelAwsSetup, { failure: 'Failed to cancel' });
  const form = useApiForm(connectRole, {
    initialValues: { RoleArn: '' },
    toInput: (values) => values,
    failure: 'Failed to connect AWS',
  });

  const back = (
    <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate({})}>
      Back
    </Button>
  );
  const status = (
    <StatusBadge tone="info" busy>
      Waiting for the stack
    </StatusBadge>
  );
  return (
    <Panel title="Connect AWS" actions={status}>
      <Stack>
        <Steps setup={setup} />
        <TemplateButton />
        <Facts>
          <Fact label="Region">{setup.Region}</Fact>
          <Fact label="ExternalId">
            <Copyable>{setup.ExternalId}</Copyable>
          </Fact>
        </Facts>
        {setup.Failure && (
          <Notice tone="warning" title="The stack reported a role that was refused">
            {setup.Failure}
          </Notice>
        )}
        <Form form={form} submitLabel="Connect" secondary={back}>
          <MonoInput
            label="Role ARN"
            placeholder="arn:aws:iam::123456789012:role/…"
            {...form.getInputProps('RoleArn')}
          />
        </Form>
      </Stack>
    </Panel>
  );
}
