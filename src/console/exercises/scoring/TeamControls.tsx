import { Group, Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconAward, IconEye, IconEyeOff, IconTrash } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import {
  deleteAward,
  giveAward,
  grantSolve,
  hideTeam,
  revokeSolve,
} from '../../../contract/exercises/scoring/control.ts';
import type { Score, Task } from '../../../contract/exercises/scoring/entities.ts';
import { useAction } from '../../api/action.ts';
import { useApiForm } from '../../api/form.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { formatTime } from '../../ui/format.ts';
import { NumberField, numberIn } from '../../ui/NumberField.tsx';
import { useEvent } from '../events/queries.ts';
import { scoresQuery } from './queries.ts';
import { Tick } from './Tick.tsx';
import { signed } from './wording.ts';

function Awards({ eventId, team, close }: { eventId: string; team: Score; close: () => void }) {
  const latest = useQuery(scoresQuery({ eventId, teamIds: team.TeamId })).data?.Scores[0] ?? team;
  const withdraw = useAction(deleteAward, { failure: 'Failed to withdraw it' });
  const form = useApiForm(giveAward, {
    initialValues: { points: '', reason: '' },
    toInput: ({ points, reason }) => ({ eventId, teamId: team.TeamId, points: numberIn(points), reason }),
    failure: 'Failed to change the score',
    success: (_, { points }) => `${signed(points)} for ${team.Name}`,
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Add" onCancel={close}>
      {latest.Awards?.map(({ AwardId, Points, Reason }) => (
        <Group key={AwardId} wrap="nowrap" gap="xs">
          <Text ff="monospace">{signed(Points)}</Text>
          <Text flex={1}>{Reason}</Text>
          <IconButton
            label={`Withdraw ${Reason}`}
            icon={IconTrash}
            onClick={() => withdraw.mutate({ eventId, awardId: AwardId })}
          />
        </Group>
      ))}
      <NumberField
        data-autofocus
        label="Points"
        description="A negative number is a penalty."
        {...form.getInputProps('points')}
      />
      <TextInput label="Reason" description="The team is shown it." {...form.getInputProps('reason')} />
    </Form>
  );
}

export function TeamControls({ team }: { team: Score }) {
  const eventId = useEvent().EventId;
  const hide = useAction(hideTeam, {
    failure: 'Failed to change the team',
    success: (_, { hidden }) => `${team.Name} is ${hidden ? 'off' : 'back on'} the standings`,
  });
  const openAwards = () =>
    openDialog({
      title: `Awards and penalties for ${team.Name}`,
      content: (close) => <Awards eventId={eventId} team={team} close={close} />,
    });
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      <IconButton label={`Award or penalise ${team.Name}`} icon={IconAward} onClick={openAwards} />
      <IconButton
        label={`${team.Hidden ? 'Show' : 'Hide'} ${team.Name}`}
        icon={team.Hidden ? IconEye : IconEyeOff}
        loading={hide.isPending}
        onClick={() => hide.mutate({ eventId, teamId: team.TeamId, hidden: !team.Hidden })}
      />
    </Group>
  );
}

/** A team's tick for a task, which grants or revokes the solve. */
export function SolveSwitch({ team, task }: { team: Score; task: Task }) {
  const eventId = useEvent().EventId;
  const solve = team.Solves?.find(({ FlagId }) => FlagId === task.FlagId);
  const change = useAction(solve ? revokeSolve : grantSolve, { failure: 'Failed to change the solve' });
  const verb = solve ? 'Revoke' : 'Grant';
  const question = `${verb} ${task.Name} for ${team.Name}`;
  const ask = () =>
    confirm({
      title: `${question}?`,
      message: solve ? 'The team loses its points, and can solve it again.' : 'It counts as solved from now.',
      confirmLabel: verb,
      danger: solve !== undefined,
      onConfirm: () => change.mutateAsync({ eventId, teamId: team.TeamId, flagId: task.FlagId }),
    });
  return (
    <UnstyledButton aria-label={question} p={4} display="block" onClick={ask}>
      <Tick solved={solve !== undefined} title={solve && formatTime(solve.Time)} />
    </UnstyledButton>
  );
}
