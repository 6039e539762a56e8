import { Badge, Group, Text, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import {
  IconArrowsExchange,
  IconChevronRight,
  IconLink,
  IconPencil,
  IconTrash,
  IconUser,
  IconUserMinus,
  IconUserPlus,
} from '@tabler/icons-react';
import type { Team } from '../../../contract/exercises/events/entities.ts';
import { deleteTeam, getHoldings, removeParticipant } from '../../../contract/exercises/events/teams.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { useEvent } from '../../exercises/events/queries.ts';
import { TeamName } from '../../exercises/scoring/TeamName.tsx';
import { askForPerson } from '../../exercises/teams/enrol-dialogs.tsx';
import { rangesInWords, scoresInWords } from '../../exercises/teams/holdings.ts';
import { showTeamCode } from '../../exercises/teams/team-code.tsx';
import { askForName, askForOtherTeam, type Member } from '../../exercises/teams/team-dialogs.tsx';
import { Consequences } from '../../ranges/lifecycle/Consequences.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import classes from '../../exercises/teams/TeamCard.module.css';

interface Props {
  eventId: string;
  team: Team;
}

interface Deletion {
  title: string;
  /** What becomes of its people. */
  message: string;
  confirmLabel: string;
  onConfirm: () => Promise<unknown>;
}

/** Asks before a team is deleted, with what it has at that moment. */
function useDeletionQuestion({ eventId, team }: Props, { message, ...question }: Deletion) {
  const holdings = useAction(getHoldings, {
    failure: 'Failed to see what the team has',
    onSuccess: (held) =>
      confirm({
        ...question,
        message: (
          <>
            {message}
            <Consequences
              lines={[
                {
                  label: 'Deleted for good',
                  tone: 'critical',
                  names: [...rangesInWords(held), ...scoresInWords(held)],
                },
              ]}
            />
          </>
        ),
        danger: true,
        typeName: held.Ranges > 0 ? team.Name : undefined,
      }),
  });
  return () => holdings.mutate({ eventId, teamId: team.TeamId });
}

function MemberActions({ eventId, team, member }: Props & { member: Member }) {
  const remove = useAction(removeParticipant, {
    failure: 'Failed to delete participant',
    success: `Removed ${member.Email}`,
  });
  const question = {
    title: `Remove ${member.Email}?`,
    confirmLabel: 'Remove',
    onConfirm: () => remove.mutateAsync({ eventId, userId: member.UserId }),
  };
  const askToDelete = useDeletionQuestion(
    { eventId, team },
    { ...question, message: 'They leave the event.' },
  );
  const askToRemove = () =>
    confirm({
      ...question,
      message: `They leave the event. The points that they scored stay with ${team.Name}.`,
      danger: true,
    });
  return (
    <>
      <IconButton
        label={`Change team of ${member.Email}`}
        icon={IconArrowsExchange}
        onClick={() => askForOtherTeam(eventId, team, member)}
      />
      <IconButton
        label={`Remove ${member.Email}`}
        icon={IconUserMinus}
        onClick={team.Individual ? askToDelete : askToRemove}
      />
    </>
  );
}

function TeamActions({ eventId, team }: Props) {
  const remove = useAction(deleteTeam, { failure: 'Failed to delete team', success: `Deleted ${team.Name}` });
  const askToDelete = useDeletionQuestion(
    { eventId, team },
    {
      title: `Delete ${team.Name}?`,
      message: 'Its members leave the event.',
      confirmLabel: 'Delete team',
      onConfirm: () => remove.mutateAsync({ eventId, teamId: team.TeamId }),
    },
  );
  const { TeamsHaveCodes } = useEvent();
  return (
    <>
      {TeamsHaveCodes && (
        <IconButton
          label={`Team code of ${team.Name}`}
          icon={IconLink}
          onClick={() => showTeamCode(team.TeamId, team.Name)}
        />
      )}
      <IconButton
        label={`Add a member to ${team.Name}`}
        icon={IconUserPlus}
        onClick={() => askForPerson(eventId, team)}
      />
      <IconButton
        label={`Edit name of ${team.Name}`}
        icon={IconPencil}
        onClick={() => askForName(eventId, team)}
      />
      <IconButton label={`Delete ${team.Name}`} icon={IconTrash} onClick={askToDelete} />
    </>
  );
}

function Members({ eventId, team }: Props) {
  return (
    <ul className={classes.members}>
      {team.Members.map((member) => (
        <li key={member.UserId} className={classes.row}>
          <Group gap="0 12px" flex={1}>
            {member.Email}
            <Text span c="dimmed">
              {member.Name}
            </Text>
          </Group>
          <MemberActions eventId={eventId} team={team} member={member} />
        </li>
      ))}
      {team.Members.length === 0 && (
        <Text component="li" c="dimmed" className={classes.row}>
          Nobody is on this team yet.
        </Text>
      )}
    </ul>
  );
}

/** A team opens to show its members. An individual has nothing more to show. */
export function TeamCard({ eventId, team }: Props) {
  const [open, { toggle }] = useDisclosure();
  const individual = team.Individual ? team.Members[0] : undefined;
  return (
    <article aria-label={team.Name} className={classes.card}>
      <div className={classes.row}>
        {individual ? (
          <div className={classes.title}>
            <IconUser size={15} />
            <TeamName team={team} />
            <Badge variant="default" flex="none">
              Individual
            </Badge>
          </div>
        ) : (
          <UnstyledButton className={classes.title} aria-expanded={open} onClick={toggle}>
            <IconChevronRight size={15} />
            <TeamName team={team} />
            <Text span c="dimmed" flex="none">
              {counted(team.Members.length, 'member')}
            </Text>
          </UnstyledButton>
        )}
        {team.VpcId && (
          <ButtonLink to="/labs/$vpcId" params={{ vpcId: team.VpcId }} variant="default" size="xs">
            View range
          </ButtonLink>
        )}
        {individual ? (
          <MemberActions eventId={eventId} team={team} member={individual} />
        ) : (
          <TeamActions eventId={eventId} team={team} />
        )}
      </div>
      {open && !individual && <Members eventId={eventId} team={team} />}
    </article>
  );
}
