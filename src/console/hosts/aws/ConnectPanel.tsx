import { NativeSelect, Text } from '@mantine/core';
import { beginAwsSetup, connectOwnAccount } from '../../../contract/hosts/aws/endpoints.ts';
import { DEFAULT_AWS_REGION } from '../../../contract/hosts/aws/entities.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { useUser } from '../../api/user.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { REGION_CHOICES } from './regions.ts';

export function ConnectPanel() {
  const { canOperate } = useUser().abilities;
  const form = useApiForm(beginAwsSetup, {
    initialValues: { Region: DEFAULT_AWS_REGION },
    toInput: (values) => values,
    failure: 'Failed to connect AWS',
    // Should the browser block it, the waiting page has the same link.
    onSuccess: ({ SetupUrl }) => window.open(SetupUrl, '_blank', 'noopener'),
  });
  const own = useAction(connectOwnAccount, { failure: 'Failed to connect AWS' });

  const useOwn = canOperate && (
    <ActionButton loading={own.isPending} onClick={() => own.mutate(form.values)}>
      Use this server's credentials
    </ActionButton>
  );
  return (
    <Panel title="Connect AWS" description="For ranges that need Windows, or more room than one machine has.">
      <Form form={form} submitLabel="Connect AWS" secondary={useOwn}>
        <Text maw="80ch">
          You make a CloudFormation stack in your account. It holds one role, which only this installation can
          assume, and only for your organisation. AWS bills you for the ranges that you launch there.
        </Text>
        <NativeSelect
          label="Region"
          description="You can add others afterwards."
          maw={320}
          data={REGION_CHOICES}
          {...form.getInputProps('Region')}
        />
      </Form>
    </Panel>
  );
}
