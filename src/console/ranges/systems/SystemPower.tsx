import { IconPlayerPlay, IconPower, IconRotateClockwise } from '@tabler/icons-react';
import { setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { offersStart, systemActionProblem } from '../../../contract/ranges/systems/states.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';

const commands = {
  start: {
    Power: 'on',
    label: 'Start',
    doing: 'Starting',
    failure: 'Failed to start system',
    icon: IconPlayerPlay,
  },
  stop: {
    Power: 'off',
    label: 'Stop',
    doing: 'Stopping',
    failure: 'Failed to stop system',
    icon: IconPower,
  },
  reboot: {
    Power: 'reboot',
    label: 'Reboot',
    doing: 'Rebooting',
    failure: 'Failed to reboot system',
    icon: IconRotateClockwise,
  },
} as const;

interface Props {
  range: Range;
  system: System;
}

function PowerButton({ range, system, command }: Props & { command: keyof typeof commands }) {
  const { Power, label, doing, failure, icon } = commands[command];
  const power = useAction(setPower, { failure, success: `${doing} ${system.Name}` });
  const input = { VpcId: range.VpcId, InstanceIds: [system.InstanceId], Power };

  const askFirst = () =>
    confirm({
      title: 'Stop the Admin Box?',
      message:
        'While it is off, nobody can connect to the systems of this range. They keep running, and still reach each other.',
      confirmLabel: 'Stop Admin Box',
      danger: true,
      onConfirm: () => power.mutateAsync(input),
    });

  const askForNewDisk = () =>
    confirm({
      title: `Start ${system.Name} on a new disk?`,
      message: 'It comes back as its launch left it. To get later work back, revert it to a snapshot first.',
      confirmLabel: 'Start',
      onConfirm: () => power.mutateAsync(input),
    });

  function act() {
    if (system.AdminBox && command === 'stop') askFirst();
    else if (!system.AdminBox && system.State === 'terminated') askForNewDisk();
    else power.mutate(input);
  }

  return (
    <IconButton
      label={`${label} ${system.Name}`}
      icon={icon}
      loading={power.isPending}
      disabledReason={
        range.abilities.canView
          ? (rangeActionProblem('power', range.State) ?? systemActionProblem(command, system.State))
          : 'Limited permission does not include power'
      }
      onClick={act}
    />
  );
}

export const SystemPower = (props: Props) => (
  <>
    <PowerButton {...props} command={offersStart(props.system.State) ? 'start' : 'stop'} />
    <PowerButton {...props} command="reboot" />
  </>
);
