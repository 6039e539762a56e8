import { Divider, Group, Stack, Switch, Text, Textarea } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { revokeTemplateAccess, shareTemplate } from '../../../contract/library/templates/endpoints.ts';
import type { Template } from '../../../contract/library/templates/entities.ts';
import { readAddressList } from '../../../contract/people/users/address-list.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { CopyLinkButton } from '../../ui/CopyLinkButton.tsx';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Reveals } from './Reveals.tsx';

function Visibility({ template: { Id: id, Name, Shared, IsPublic } }: { template: Template }) {
  const share = useAction(shareTemplate, { failure: 'Failed to update template' });
  const publish = () =>
    confirm({
      title: `Make ${Name} public?`,
      message: (
        <>
          Creators of every organisation on this installation can then launch it, and read all that it and its
          later versions hold.
          <Reveals templateId={id} />
        </>
      ),
      confirmLabel: 'Make public',
      onConfirm: () => share.mutateAsync({ id, isPublic: true }),
    });
  return (
    <>
      <Switch
        label="Shared"
        description="Your organisation's creators can launch it."
        checked={Shared}
        onChange={() => share.mutate({ id, shared: !Shared })}
      />
      <Switch
        label="Public"
        description="Every organisation on this installation can launch it."
        checked={IsPublic}
        onChange={() => (IsPublic ? share.mutate({ id, isPublic: false }) : publish())}
      />
    </>
  );
}

function addressProblem(text: string) {
  const { people, rejected } = readAddressList(text);
  if (rejected.length > 0) return `Not an email address: ${rejected.join(', ')}`;
  return people.length === 0 ? 'Enter a valid email address' : undefined;
}

function ShareByEmail({ id }: { id: string }) {
  const form = useApiForm(shareTemplate, {
    initialValues: { emails: '' },
    toInput: ({ emails }) => ({ id, emails: readAddressList(emails).people.map(({ email }) => email) }),
    validate: ({ emails }) => ({ emails: addressProblem(emails) }),
    failure: 'Failed to share template with provided emails',
    success: ({ AlreadyShared }) =>
      AlreadyShared.length > 0
        ? `Already shared with ${AlreadyShared.join(', ')}. To give them the current version, revoke and share again`
        : 'Shared templates become available within 10 minutes',
    onSuccess: (): void => form.setValues({ emails: '' }),
  });
  return (
    <Form form={form} submitLabel="Share privately" submitDisabled={!form.values.emails.trim()}>
      <Textarea
        label="Share by email"
        description="Each person gets a copy of the current version in their own organisation."
        rows={2}
        {...form.getInputProps('emails')}
      />
    </Form>
  );
}

function Recipient({ id, email, failed }: { id: string } & Template['SharedWith'][number]) {
  const revoke = useAction(revokeTemplateAccess, {
    failure: 'Failed to revoke template access',
    success: `Revoked the access of ${email}`,
  });
  const ask = () =>
    confirm({
      title: `Revoke the access of ${email}?`,
      message:
        'The version that they were given is deleted, with its documents. Versions that they have added stay, and their ranges keep running.',
      confirmLabel: 'Revoke',
      danger: true,
      onConfirm: () => revoke.mutateAsync({ id, email }),
    });
  return (
    <Group component="li" justify="space-between" wrap="nowrap">
      <Text truncate flex={1}>
        {email}
      </Text>
      {failed && <StatusBadge tone="critical">Copy failed</StatusBadge>}
      <IconButton label={`Revoke ${email}`} icon={IconX} onClick={ask} />
    </Group>
  );
}

export function SharingPanel({ template }: { template: Template }) {
  const { Id, SharedWith } = template;
  return (
    <Panel
      title="Sharing"
      description="The link opens for those who have access."
      actions={<CopyLinkButton url={`${location.origin}/templates/${Id}`} />}
    >
      <Stack>
        <Visibility template={template} />
        <Divider />
        <ShareByEmail id={Id} />
        {SharedWith.length > 0 && (
          <Stack component="ul" aria-label="Shared with" gap={4} m={0} p={0}>
            {SharedWith.map((share) => (
              <Recipient key={share.email} id={Id} {...share} />
            ))}
          </Stack>
        )}
        <Divider />
        <div>
          <Text fw={500}>Whoever can launch it gets all that it holds</Text>
          <Reveals templateId={Id} />
        </div>
      </Stack>
    </Panel>
  );
}
