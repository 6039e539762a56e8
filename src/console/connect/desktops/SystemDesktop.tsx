import { type ComponentProps, useCallback } from 'react';
import { getDesktopTicket, openDesktop } from '../../../contract/connect/desktops/endpoints.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { call } from '../../api/client.ts';
import type { Target } from '../terminals/session.ts';
import { Desktop } from './Desktop.tsx';
import type { Stage } from './viewer.ts';

async function showDesktop(target: Target, isRdp: boolean, stage: Stage) {
  // Loaded before the ticket is asked for, which a slow download would outlast.
  await (isRdp ? import('./rdp.ts') : import('./vnc.ts'));
  const { Ticket, Login } = await call(getDesktopTicket, target, { signal: stage.signal });
  const { url } = toRequest(openDesktop, { ...target, Ticket });
  if (Login) return (await import('./rdp.ts')).showRdp(url, Login, stage);
  return (await import('./vnc.ts')).showVnc(url, stage);
}

type Props = Target & Omit<ComponentProps<typeof Desktop>, 'show'> & { protocol: 'RDP' | 'VNC' };

/** The desktop that a system's console credentials name. */
export function SystemDesktop({ VpcId, InstanceId, protocol, ...props }: Props) {
  const show = useCallback(
    (stage: Stage) => showDesktop({ VpcId, InstanceId }, protocol === 'RDP', stage),
    [VpcId, InstanceId, protocol],
  );
  return <Desktop show={show} {...props} />;
}
