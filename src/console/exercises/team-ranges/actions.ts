import {
  type Icon,
  IconFlag,
  IconPlayerPlay,
  IconPlayerStop,
  IconRestore,
  IconTrash,
} from '@tabler/icons-react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { actOnTeamRanges } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { TeamRange, TeamRangeAction } from '../../../contract/exercises/team-ranges/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { confirm } from '../../ui/confirm.tsx';
import { toast } from '../../ui/toast.ts';
import type { EventDetails } from '../events/queries.ts';

interface Wording {
  icon: Icon;
  verb: string;
  doing: string;
  /** An action that has one asks first. */
  loss?: string;
}

export const ACTIONS: Record<TeamRangeAction, Wording> = {
  launch: { icon: IconPlayerPlay, verb: 'Launch', doing: 'Launching' },
  stop: {
    icon: IconPlayerStop,
    verb: 'Stop',
    doing: 'Stopping',
    loss: 'Open terminals close. Disks are kept.',
  },
  reset: {
    icon: IconRestore,
    verb: 'Reset',
    doing: 'Resetting',
    loss: 'Every system goes back to how it was launched, and the flags are planted again. Scores are kept.',
  },
  plant: { icon: IconFlag, verb: 'Retry flags in', doing: 'Planting flags in' },
  delete: {
    icon: IconTrash,
    verb: 'Delete',
    doing: 'Deleting',
    loss: 'Systems and snapshots are deleted for good. Scores are kept, and flags that were planted stay valid.',
  },
};

export function reportRefused([first, ...others]: OutputOf<typeof actOnTeamRanges>['Refused']) {
  if (!first) return;
  const more = others.length > 0 ? ` (and ${counted(others.length, 'other team')})` : '';
  toast.error(`${first.Name}: ${first.Reason}${more}`);
}

/** One action, on one team's range or on all that it applies to. */
export function useTeamRangeAction(event: EventDetails, action: TeamRangeAction, team?: TeamRange) {
  const { verb, doing, loss } = ACTIONS[action];
  const input = { eventId: event.EventId, action, teamId: team?.TeamId };
  const call = useAction(actOnTeamRanges, {
    failure: action === 'launch' ? 'Failed to launch lab' : 'Failed to change the ranges',
    onSuccess({ Started, Refused }) {
      if (Started > 0)
        toast.success(`${doing} ${team ? `the range of ${team.Name}` : counted(Started, 'range')}`);
      reportRefused(Refused);
    },
  });

  function onClick() {
    if (!loss) return call.mutate(input);
    confirm({
      title: `${verb} ${team ? `the range of ${team.Name}` : "every team's range"}?`,
      message: loss,
      confirmLabel: verb,
      danger: action !== 'stop',
      typeName: action === 'delete' ? (team ?? event).Name : undefined,
      onConfirm: () => call.mutateAsync(input),
    });
  }
  return { onClick, loading: call.isPending };
}
