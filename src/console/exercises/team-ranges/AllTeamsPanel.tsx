import { Chip, Group, Progress, Stack } from '@mantine/core';
import type { OutputOf } from '../../../contract/endpoint.ts';
import type { listTeamRanges } from '../../../contract/exercises/team-ranges/endpoints.ts';
import {
  type TeamRangeAction,
  teamRangeState,
  type TeamRangeState,
} from '../../../contract/exercises/team-ranges/entities.ts';
import { counted } from '../../../contract/text.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toneColor } from '../../ui/tone.ts';
import { useEvent } from '../events/queries.ts';
import { ACTIONS, useTeamRangeAction } from './actions.ts';
import { STATE_LOOKS } from './TeamRangeStatus.tsx';
import { VersionNotice } from './VersionNotice.tsx';

const STATES = Object.keys(STATE_LOOKS).map((state) => teamRangeState.parse(state));

function ForAll({ action, teams }: { action: TeamRangeAction; teams: number }) {
  const { verb, icon } = ACTIONS[action];
  return (
    <ActionButton
      size="xs"
      icon={icon}
      variant={action === 'launch' ? 'filled' : 'default'}
      disabledReason={teams === 0 ? `There is no range to ${verb.toLowerCase()}` : undefined}
      {...useTeamRangeAction(useEvent(), action)}
    >
      {verb} all
    </ActionButton>
  );
}

interface Props {
  overview: Pick<OutputOf<typeof listTeamRanges>, 'Counts' | 'Applicable' | 'Version'>;
  /** The state that the grid is narrowed to. */
  shown: TeamRangeState | undefined;
  onShow: (state: TeamRangeState | undefined) => void;
}

export function AllTeamsPanel({ overview: { Counts, Applicable, Version }, shown, onShow }: Props) {
  const total = STATES.reduce((sum, state) => sum + Counts[state], 0);
  const present = STATES.filter((state) => Counts[state] > 0 || state === shown);
  const actions = (['launch', 'plant', 'stop', 'reset', 'delete'] as const)
    .filter((action) => action !== 'plant' || Applicable.plant > 0)
    .map((action) => <ForAll key={action} action={action} teams={Applicable[action]} />);

  return (
    <Panel title={`${Counts.Ready} of ${counted(total, 'team')} ready`} actions={actions}>
      <Stack gap="sm">
        <Progress.Root size="md" transitionDuration={300} aria-hidden>
          {STATES.filter((state) => STATE_LOOKS[state].tone !== 'neutral').map((state) => (
            <Progress.Section
              key={state}
              withAria={false}
              value={(100 * Counts[state]) / Math.max(1, total)}
              color={toneColor(STATE_LOOKS[state].tone)}
            />
          ))}
        </Progress.Root>
        <Group gap={6}>
          {present.map((state) => (
            <Chip
              key={state}
              size="xs"
              variant="outline"
              checked={state === shown}
              onChange={(checked) => onShow(checked ? state : undefined)}
            >
              {state} · {Counts[state]}
            </Chip>
          ))}
        </Group>
        {Version && <VersionNotice {...Version} />}
      </Stack>
    </Panel>
  );
}
