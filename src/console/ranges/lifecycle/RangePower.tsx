import { IconPlayerPlay, IconPower, IconRotateClockwise } from '@tabler/icons-react';
import { setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';

const commands = {
  on: { label: 'Start', doing: 'Starting', failure: 'Failed to start range', icon: IconPlayerPlay },
  off: { label: 'Stop', doing: 'Stopping', failure: 'Failed to stop range', icon: IconPower },
  reboot: {
    label: 'Reboot',
    doing: 'Rebooting',
    failure: 'Failed to reboot range',
    icon: IconRotateClockwise,
  },
};

function PowerButton({ range, Power }: { range: RangeSummary; Power: keyof typeof commands }) {
  const { label, doing, failure, icon } = commands[Power];
  const power = useAction(setPower, { failure, success: `${doing} ${range.Name}` });
  return (
    <ActionButton
      size="xs"
      icon={icon}
      loading={power.isPending}
      disabledReason={
        range.abilities.canView
          ? rangeActionProblem(Power === 'reboot' ? 'reboot' : 'power', range.State)
          : 'Limited permission does not include power'
      }
      onClick={() => power.mutate({ VpcId: range.VpcId, Power })}
    >
      {label}
    </ActionButton>
  );
}

export const RangePower = ({ range }: { range: RangeSummary }) => (
  <>
    {range.PartlyStopped && range.State !== 'Stopping' && <PowerButton range={range} Power="on" />}
    <PowerButton
      range={range}
      Power={range.State === 'Stopped' || range.State === 'Stopping' ? 'on' : 'off'}
    />
    <PowerButton range={range} Power="reboot" />
  </>
);
