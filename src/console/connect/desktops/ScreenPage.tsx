import { Box } from '@mantine/core';
import { IconPower } from '@tabler/icons-react';
import { useParams } from '@tanstack/react-router';
import { type ReactNode, useCallback } from 'react';
import { getScreenTicket, openScreen } from '../../../contract/connect/desktops/screen.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import { screenProblem } from '../../../contract/ranges/systems/states.ts';
import { EMULATION_NOTICE } from '../../../contract/ranges/systems/virtual-machines.ts';
import { useLiveChanges } from '../../api/changes.ts';
import { call } from '../../api/client.ts';
import { SystemPower } from '../../ranges/systems/SystemPower.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Target } from '../terminals/session.ts';
import { SystemWindow } from '../terminals/SystemWindow.tsx';
import { Desktop } from './Desktop.tsx';
import { FullscreenButton } from './FullscreenButton.tsx';
import type { Stage } from './viewer.ts';

async function showScreen(target: Target, stage: Stage) {
  const { showVnc } = await import('./vnc.ts');
  const { Ticket } = await call(getScreenTicket, target, { signal: stage.signal });
  return showVnc(toRequest(openScreen, { ...target, Ticket }).url, stage);
}

function Screen({ VpcId, InstanceId, ...bar }: Target & { heading: ReactNode; tools: ReactNode }) {
  const show = useCallback((stage: Stage) => showScreen({ VpcId, InstanceId }, stage), [VpcId, InstanceId]);
  return <Desktop show={show} {...bar} />;
}

/** What a monitor plugged into a virtual machine would show. It follows the machine's power. */
export function ScreenPage() {
  useLiveChanges();
  const params = useParams({ from: '/screen/$vpcId/$instanceId' });
  return (
    <SystemWindow {...params}>
      {({ range, system, heading }) => {
        const power = <SystemPower range={range} system={system} />;
        if (screenProblem(system))
          return (
            <EmptyState icon={IconPower} title={`${system.Name} is off`} action={power}>
              Its screen shows here as soon as it starts.
            </EmptyState>
          );
        const tools = (
          <>
            <FullscreenButton />
            {system.Emulated && (
              <Box title={EMULATION_NOTICE} style={{ order: -1 }} mr={6}>
                <StatusBadge tone="warning">Emulated</StatusBadge>
              </Box>
            )}
          </>
        );
        return <Screen VpcId={range.VpcId} InstanceId={system.InstanceId} heading={heading} tools={tools} />;
      }}
    </SystemWindow>
  );
}
