import { useNavigate } from '@tanstack/react-router';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { deleteSystem } from '../../../contract/ranges/systems/endpoints.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useAction } from '../../api/action.ts';
import { DangerPanel } from '../../ui/DangerPanel.tsx';
import { Consequences } from '../lifecycle/Consequences.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from './current-system.ts';
import { ownSnapshotsOf } from './losses.ts';

function Losses({ system }: { system: System }) {
  const { LaunchScript, LaunchPlaybooks = [] } = system;
  const atLaunch = [
    ...(LaunchScript ? ['Its launch script'] : []),
    ...LaunchPlaybooks.map(({ Name }) => Name),
  ];
  return (
    <>
      The system, everything on its disk and its history of playbook runs are removed. This cannot be undone.
      <Consequences
        lines={[
          {
            label: 'Its snapshots, deleted with it',
            tone: 'critical',
            names: ownSnapshotsOf(system).map(({ CustomerName }) => CustomerName),
          },
          { label: 'No longer run at launch', tone: 'warning', names: atLaunch },
        ]}
      />
    </>
  );
}

export function DeleteSystemPage() {
  const { VpcId, State } = useRange();
  const system = useSystem();
  const { InstanceId, Name, AdminBox } = system;
  const navigate = useNavigate();
  const remove = useAction(deleteSystem, {
    failure: 'Failed to delete system',
    success: `Deleting ${Name}`,
    onSuccess: () => navigate({ to: '/labs/$vpcId/systems', params: { vpcId: VpcId } }),
  });

  return (
    <DangerPanel
      title="Delete this system"
      loss={<Losses system={system} />}
      label="Delete System"
      question={`Delete ${Name}?`}
      disabledReason={AdminBox ? 'The Admin Box cannot be deleted' : rangeActionProblem('edit', State)}
      onConfirm={() => remove.mutateAsync({ VpcId, InstanceId })}
    />
  );
}
