import { Anchor, Group, Progress, Text } from '@mantine/core';
import type { TeamRange, TeamRangeAction } from '../../../contract/exercises/team-ranges/entities.ts';
import { teamActionProblem } from '../../../contract/exercises/team-ranges/states.ts';
import { TeamTerminals } from '../../connect/terminals/OpenTerminals.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { toneColor } from '../../ui/tone.ts';
import { useEvent } from '../events/queries.ts';
import { TeamName } from '../scoring/TeamName.tsx';
import { ACTIONS, useTeamRangeAction } from './actions.ts';
import { PlantingList } from './PlantingList.tsx';
import { STATE_LOOKS, TeamRangeStatus } from './TeamRangeStatus.tsx';
import classes from './TeamGrid.module.css';

function TeamAction({ team, action }: { team: TeamRange; action: TeamRangeAction }) {
  const { verb, icon } = ACTIONS[action];
  return (
    <IconButton
      label={`${verb} the range of ${team.Name}`}
      icon={icon}
      disabledReason={teamActionProblem(action, team)}
      {...useTeamRangeAction(useEvent(), action, team)}
    />
  );
}

function TeamCell({ team }: { team: TeamRange }) {
  const eventId = useEvent().EventId;
  const { TeamId, Name, VpcId, State, Failure, Systems, Flags } = team;
  const onlyFlagsFailed = Flags.Failed > 0 && Systems.Running === Systems.Total;
  const showFlags = () =>
    openDialog({
      title: `Flags of ${Name}`,
      content: () => <PlantingList eventId={eventId} teamId={TeamId} />,
    });

  return (
    <article aria-label={Name} className={classes.cell} data-failed={State === 'Failed'}>
      <Group justify="space-between" align="flex-start" gap="xs" wrap="nowrap">
        <TeamName team={team} />
        <TeamRangeStatus state={State} />
      </Group>
      <Progress
        size="xs"
        aria-label={`Progress of ${Name}`}
        color={toneColor(STATE_LOOKS[State].tone)}
        value={(100 * (Systems.Running + Flags.Planted)) / Math.max(1, Systems.Total + Flags.Total)}
      />
      <Group gap="0 12px" fz="xs" c="dimmed">
        {VpcId ? `${Systems.Running} of ${Systems.Total} systems` : 'No range'}
        {Flags.Total > 0 && (
          <Anchor component="button" fz="xs" onClick={showFlags}>
            {Flags.Planted} of {Flags.Total} flags
          </Anchor>
        )}
      </Group>
      {Failure && (
        <Text size="xs" c="var(--tone-critical)" lineClamp={3}>
          {Failure}
        </Text>
      )}
      <TeamTerminals eventId={eventId} teamId={TeamId} />
      <Group gap={4} mt="auto" wrap="nowrap">
        <TeamAction team={team} action={onlyFlagsFailed ? 'plant' : 'launch'} />
        <TeamAction team={team} action="stop" />
        <TeamAction team={team} action="reset" />
        <TeamAction team={team} action="delete" />
        {VpcId && (
          <ButtonLink to="/labs/$vpcId" params={{ vpcId: VpcId }} variant="default" size="xs" ml="auto">
            Open
          </ButtonLink>
        )}
      </Group>
    </article>
  );
}

export const TeamGrid = ({ teams }: { teams: TeamRange[] }) => (
  <div className={classes.grid}>
    {teams.map((team) => (
      <TeamCell key={team.TeamId} team={team} />
    ))}
  </div>
);
