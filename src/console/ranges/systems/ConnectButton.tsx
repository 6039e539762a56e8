import { IconDeviceDesktop, IconTerminal2 } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { openConsole } from '../../../contract/ranges/systems/endpoints.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { connectProblem } from '../../../contract/ranges/systems/states.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { toast } from '../../ui/toast.ts';

interface Props {
  range: Range;
  system: System;
  /** Shown as the page's main action. */
  primary?: boolean;
}

export function ConnectButton({ range, system, primary }: Props) {
  const connect = useAction(openConsole, {
    failure: 'Failed to start console session',
    onSuccess({ url }) {
      if (!window.open(url)) toast.error('Failed to open console window. Allow pop-ups for this site.');
    },
  });
  if (!system.ConsoleProtocol) return null;

  return (
    <ActionButton
      size="xs"
      variant={primary ? 'filled' : 'default'}
      icon={system.ConsoleProtocol === 'SSH' ? IconTerminal2 : IconDeviceDesktop}
      loading={connect.isPending || system.State === 'configuring' || system.RetrievingCredentials}
      disabledReason={connectProblem(system, range.AdminBoxOn)}
      onClick={() => connect.mutate({ VpcId: range.VpcId, InstanceId: system.InstanceId })}
    >
      Connect via {system.ConsoleProtocol}
    </ActionButton>
  );
}
