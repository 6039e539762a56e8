import { IconDeviceTv } from '@tabler/icons-react';
import { useRouter } from '@tanstack/react-router';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { screenProblem } from '../../../contract/ranges/systems/states.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { toast } from '../../ui/toast.ts';

export function ScreenButton({ vpcId, system }: { vpcId: string; system: System }) {
  const router = useRouter();
  if (!system.HasScreen) return null;

  function open() {
    const params = { vpcId, instanceId: system.InstanceId };
    if (!window.open(router.buildLocation({ to: '/screen/$vpcId/$instanceId', params }).href))
      toast.error('Failed to open the screen. Allow pop-ups for this site.');
  }
  return (
    <ActionButton size="xs" icon={IconDeviceTv} disabledReason={screenProblem(system)} onClick={open}>
      Screen
    </ActionButton>
  );
}
