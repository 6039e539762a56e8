import { Autocomplete, Button, Group, List, Stack, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import type { Team } from '../../../contract/exercises/events/entities.ts';
import { readRosterList } from '../../../contract/exercises/events/roster-list.ts';
import { addParticipant, importParticipants } from '../../../contract/exercises/events/teams.ts';
import { counted } from '../../../contract/text.ts';
import { useApiForm } from '../../api/form.ts';
import { hasPasswords, TemporaryPasswords } from '../../people/users/TemporaryPasswords.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { candidatesQuery } from './queries.ts';

type Outcome = Pick<OutputOf<typeof importParticipants>, 'invites' | 'Skipped'>;

interface Props {
  eventId: string;
  onDone: (outcome: Outcome) => void;
  onCancel: () => void;
}

type EnrolForm = (exits: Omit<Props, 'eventId'>) => ReactNode;

function OnePerson({ eventId, team, onDone, onCancel }: Props & { team?: Team }) {
  const form = useApiForm(addParticipant, {
    initialValues: { email: '' },
    toInput: ({ email }) => ({ eventId, teamId: team?.TeamId, email }),
    failure: 'Failed to assign participant',
    success: (_reply, { email }) => `Added ${email}`,
    onSuccess: ({ invites }) => onDone({ invites, Skipped: [] }),
  });
  const [search] = useDebouncedValue(form.values.email.slice(0, 200), 150);
  const known =
    useQuery({ ...candidatesQuery(eventId, search), placeholderData: keepPreviousData }).data?.Users ?? [];
  return (
    <Form form={form} submitLabel="Add" onCancel={onCancel}>
      <Autocomplete
        data-autofocus
        label="Email"
        description="An address that has no account yet is invited."
        openOnFocus={false}
        data={known.map(({ Email }) => Email)}
        filter={({ options }) => options}
        {...form.getInputProps('email')}
      />
    </Form>
  );
}

function summaryOf(pasted: string) {
  const { entries, rejected } = readRosterList(pasted);
  if (entries.length + rejected.length === 0)
    return 'One person on each line. A table with the headings Email, Name and Team works too.';
  const teams = new Set(entries.flatMap(({ team }) => team?.toLowerCase() ?? []));
  const individuals = entries.filter(({ team }) => !team).length;
  const found = `${counted(entries.length - individuals, 'person', 'people')} in ${counted(teams.size, 'team')}, and ${counted(individuals, 'individual')}.`;
  return rejected.length > 0 ? `${found} Not an address: ${rejected.slice(0, 5).join(', ')}` : found;
}

function PastedList({ eventId, onDone, onCancel }: Props) {
  const form = useApiForm(importParticipants, {
    initialValues: { list: '' },
    toInput: ({ list }) => ({ eventId, list }),
    failure: 'Failed to assign participant',
    success: ({ Added }) => `Added ${counted(Added, 'participant')}`,
    onSuccess: onDone,
  });
  const pasted = useDeferredValue(form.values.list);
  const summary = useMemo(() => summaryOf(pasted), [pasted]);
  return (
    <Form form={form} submitLabel="Add participants" onCancel={onCancel}>
      <Textarea
        data-autofocus
        label="Addresses and teams"
        description={summary}
        placeholder={'ada@example.com, Red Team\ngrace@example.com, Red Team\nalan@example.com'}
        autosize
        minRows={6}
        maxRows={14}
        spellCheck={false}
        {...form.getInputProps('list')}
      />
    </Form>
  );
}

/** A form, and after it whatever the manager has to know or hand over. */
function Enrolment({ form, close }: { form: EnrolForm; close: () => void }) {
  const [outcome, setOutcome] = useState<Outcome>();
  if (!outcome)
    return form({
      onDone: (done) => (hasPasswords(done.invites) || done.Skipped.length > 0 ? setOutcome(done) : close()),
      onCancel: close,
    });
  return (
    <Stack>
      {outcome.Skipped.length > 0 && (
        <Notice
          tone="warning"
          title={`${counted(outcome.Skipped.length, 'entry was', 'entries were')} left out`}
        >
          <List size="sm" listStyleType="none" p={0}>
            {outcome.Skipped.map(({ Entry, Reason }) => (
              <List.Item key={Entry}>
                {Entry}: {Reason}
              </List.Item>
            ))}
          </List>
        </Notice>
      )}
      {hasPasswords(outcome.invites) && <TemporaryPasswords invites={outcome.invites} />}
      <Group justify="flex-end">
        <Button onClick={close}>Done</Button>
      </Group>
    </Stack>
  );
}

const enrol = (title: string, form: EnrolForm) =>
  openDialog({ title, wide: true, content: (close) => <Enrolment form={form} close={close} /> });

/** Without a team, the person takes part as an individual. */
export const askForPerson = (eventId: string, team?: Team) =>
  enrol(team ? `Add a member to ${team.Name}` : 'Add Individual', (exits) => (
    <OnePerson eventId={eventId} team={team} {...exits} />
  ));

export const askForList = (eventId: string) =>
  enrol('Paste a list', (exits) => <PastedList eventId={eventId} {...exits} />);
