import { IconPlayerPlay, IconTrash } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { deleteScript, runScript } from '../../../contract/ranges/scripts/endpoints.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { connectProblem, systemActionProblem } from '../../../contract/ranges/systems/states.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';

interface Props {
  range: Range;
  system: System;
}

export function RunScriptButton({ range, system }: Props) {
  const run = useAction(runScript, {
    failure: 'Failed to run script',
    success: `Running the script of ${system.Name}`,
  });
  return (
    <IconButton
      label={`Run the script of ${system.Name}`}
      icon={IconPlayerPlay}
      loading={run.isPending}
      disabledReason={connectProblem(system, range.AdminBoxOn) ?? systemActionProblem('change', system.State)}
      onClick={() => run.mutate({ VpcId: range.VpcId, InstanceId: system.InstanceId })}
    />
  );
}

export function DeleteScriptButton({ range, system }: Props) {
  const remove = useAction(deleteScript, { failure: 'Failed to delete script' });
  return (
    <IconButton
      label={`Delete the script of ${system.Name}`}
      icon={IconTrash}
      onClick={() =>
        confirm({
          title: `Delete the script of ${system.Name}?`,
          message: 'What it has done to the system stays. Templates that were made before keep their copy.',
          confirmLabel: 'Delete',
          danger: true,
          onConfirm: () => remove.mutateAsync({ VpcId: range.VpcId, InstanceId: system.InstanceId }),
        })
      }
    />
  );
}
