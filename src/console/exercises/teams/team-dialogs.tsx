import { Select, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Team } from '../../../contract/exercises/events/entities.ts';
import { addTeam, moveParticipant, renameTeam } from '../../../contract/exercises/events/teams.ts';
import { whyNoChoices } from '../../api/choices.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { useApiForm } from '../../api/form.ts';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { useList } from '../../ui/list.ts';
import { teamsQuery } from './queries.ts';

export type Member = Team['Members'][number];

interface Props {
  eventId: string;
  close: () => void;
}

function NewTeam({ eventId, close }: Props) {
  const form = useApiForm(addTeam, {
    initialValues: { name: '' },
    toInput: ({ name }) => ({ eventId, name }),
    failure: 'Failed to add team',
    success: (_reply, { name }) => `Added ${name}`,
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Add Team" onCancel={close}>
      <TextInput data-autofocus label="Team name" {...form.getInputProps('name')} />
    </Form>
  );
}

function NewName({ eventId, team, close }: Props & { team: Team }) {
  const listed = useQuery(teamsQuery(eventId, useList().params)).data?.teams;
  const { Name } = listed?.find(({ TeamId }) => TeamId === team.TeamId) ?? team;
  const form = useEditForm(renameTeam, {
    always: ['eventId', 'teamId', 'name'],
    stored: { name: Name },
    toInput: ({ name }) => ({ eventId, teamId: team.TeamId, name }),
    failure: 'Failed to update team',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Save" onCancel={close}>
      <TextInput data-autofocus label="Team name" {...form.getInputProps('name')} />
    </Form>
  );
}

function OtherTeam({ eventId, team, member, close }: Props & { team: Team; member: Member }) {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const found = useQuery({
    ...teamsQuery(eventId, { search, pageSize: 100 }),
    placeholderData: keepPreviousData,
  });
  const others = (found.data?.teams ?? []).filter(
    ({ TeamId, Individual }) => TeamId !== team.TeamId && !Individual,
  );
  const form = useApiForm(moveParticipant, {
    initialValues: { teamId: null as string | null },
    toInput: ({ teamId }) => ({ eventId, teamId: teamId ?? '', userId: member.UserId }),
    validate: ({ teamId }) => ({ teamId: teamId ? undefined : 'Choose a team' }),
    failure: 'Failed to assign participant',
    success: `Moved ${member.Email}`,
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Change team" onCancel={close}>
      <Select
        data-autofocus
        label="New team"
        description={
          team.Individual
            ? 'Any points and range that they have stay behind, as a team without members.'
            : `The points that they scored stay with ${team.Name}.`
        }
        searchable
        maxLength={200}
        onSearchChange={setTyped}
        nothingFoundMessage={whyNoChoices(found, { none: 'No other team', failure: 'Failed to load teams' })}
        data={others.map(({ TeamId, Name }) => ({ value: TeamId, label: Name }))}
        {...form.getInputProps('teamId')}
      />
    </Form>
  );
}

export const askForTeam = (eventId: string) =>
  openDialog({ title: 'Add Team', content: (close) => <NewTeam eventId={eventId} close={close} /> });

export const askForName = (eventId: string, team: Team) =>
  openDialog({
    title: `Rename ${team.Name}`,
    content: (close) => <NewName eventId={eventId} team={team} close={close} />,
  });

export const askForOtherTeam = (eventId: string, team: Team, member: Member) =>
  openDialog({
    title: `Change team of ${member.Email}`,
    content: (close) => <OtherTeam eventId={eventId} team={team} member={member} close={close} />,
  });
