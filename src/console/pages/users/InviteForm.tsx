import { Button, Stack, Textarea } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useDeferredValue, useMemo, useState } from 'react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { readAddressList } from '../../../contract/people/users/address-list.ts';
import { inviteUsers, NOBODY_CHOSEN } from '../../../contract/people/users/endpoints.ts';
import { counted } from '../../../contract/text.ts';
import { useApiForm } from '../../api/form.ts';
import { hasPasswords, TemporaryPasswords } from '../../people/users/TemporaryPasswords.tsx';
import { skippedMessage, unexpected } from '../../people/users/wording.ts';
import { AccessFields, NO_ACCESS } from '../../ranges/permissions/AccessFields.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';

type Outcome = OutputOf<typeof inviteUsers>;

const NAMED_AT_MOST = 50;

const listed = (texts: string[]) =>
  texts
    .slice(0, NAMED_AT_MOST)
    .map((text) => `“${text.slice(0, 100)}”`)
    .join(', ') + (texts.length > NAMED_AT_MOST ? ` and ${texts.length - NAMED_AT_MOST} more` : '');

const NotAddresses = ({ texts }: { texts: string[] }) =>
  texts.length > 0 && (
    <Notice
      tone="warning"
      title={`${counted(texts.length, 'entry is', 'entries are')} not an email address, and left out`}
    >
      {listed(texts)}
    </Notice>
  );

function Result({ outcome, onMore }: { outcome: Outcome; onMore: () => void }) {
  const { invites, skippedUsers, invalidEmails } = outcome;
  const done = <ButtonLink to="/users">Done</ButtonLink>;
  const more = (
    <Button variant="default" onClick={onMore}>
      Add more
    </Button>
  );
  return (
    <Panel
      title={`Invited ${counted(invites.length, 'user')}`}
      actions={
        <>
          {more}
          {done}
        </>
      }
    >
      <Stack>
        <NotAddresses texts={invalidEmails} />
        {skippedUsers.length > 0 && (
          <Notice
            tone="info"
            title={`${counted(skippedUsers.length, 'address', 'addresses')} already had an account, which is unchanged`}
          >
            {listed(skippedUsers)}
          </Notice>
        )}
        {hasPasswords(invites) && <TemporaryPasswords invites={invites} />}
      </Stack>
    </Panel>
  );
}

export function InviteForm() {
  const navigate = useNavigate();
  const [outcome, setOutcome] = useState<Outcome>();
  const form = useApiForm(inviteUsers, {
    initialValues: { emails: '', access: NO_ACCESS },
    toInput: ({ emails, access: { isManager, isCreator, ranges } }) =>
      isManager ? { emails, manager: true } : { emails, creator: isCreator, ranges },
    failure: unexpected('inviting users'),
    onSuccess(reply) {
      const { invites, skippedUsers, invalidEmails } = reply;
      if (skippedUsers.length > 0) toast.info(skippedMessage('invited', invites.length, skippedUsers.length));
      if (hasPasswords(invites) || skippedUsers.length + invalidEmails.length > 0) return setOutcome(reply);
      toast.success(`Invited ${counted(invites.length, 'user')}`);
      return navigate({ to: '/users' });
    },
  });
  const pasted = useDeferredValue(form.values.emails);
  const { people, rejected } = useMemo(() => readAddressList(pasted), [pasted]);

  function submit() {
    if (readAddressList(form.getValues().emails).people.length > 0) form.submit();
    else toast.info(NOBODY_CHOSEN);
  }

  function startAgain() {
    form.setFieldValue('emails', outcome?.invalidEmails.join('\n') ?? '');
    setOutcome(undefined);
  }

  if (outcome) return <Result outcome={outcome} onMore={startAgain} />;
  return (
    <Panel>
      <Form
        form={{ ...form, submit }}
        submitLabel={people.length > 0 ? `Invite ${counted(people.length, 'user')}` : 'Invite users'}
        secondary={
          <ButtonLink to="/users" variant="default">
            Cancel
          </ButtonLink>
        }
      >
        <Textarea
          label="Email addresses"
          description="Type them, or paste from a mail client or a spreadsheet. Names that come with them are kept."
          placeholder={'ada@example.com, Grace Hopper <grace@example.com>'}
          autosize
          minRows={5}
          maxRows={14}
          spellCheck={false}
          {...form.getInputProps('emails')}
        />
        <NotAddresses texts={rejected} />
        <AccessFields
          value={form.values.access}
          onChange={(access) => form.setFieldValue('access', access)}
        />
      </Form>
    </Panel>
  );
}
