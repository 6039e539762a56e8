import { Group } from '@mantine/core';
import { useParams } from '@tanstack/react-router';
import { FullscreenButton } from '../../connect/desktops/FullscreenButton.tsx';
import { SystemDesktop } from '../../connect/desktops/SystemDesktop.tsx';
import { FilesButton } from '../../connect/system-files/FilesButton.tsx';
import { SystemTerminal } from '../../connect/terminals/SystemTerminal.tsx';
import { SystemWindow } from '../../connect/terminals/SystemWindow.tsx';

/** A system's console, with the whole window to itself. */
export function ConsolePage() {
  const { vpcId, instanceId } = useParams({ from: '/console/$vpcId/$instanceId' });
  return (
    <SystemWindow vpcId={vpcId} instanceId={instanceId}>
      {({ system, heading }) => {
        const tools = (
          <Group gap={6} wrap="nowrap">
            <FilesButton VpcId={vpcId} system={system} />
            <FullscreenButton />
          </Group>
        );
        const entry = system.Guacamole;
        const common = { VpcId: vpcId, InstanceId: instanceId, heading, tools };
        return entry && entry.Protocol !== 'SSH' ? (
          // New settings make a new connection.
          <SystemDesktop key={JSON.stringify(entry)} {...common} protocol={entry.Protocol} limits={entry} />
        ) : (
          <SystemTerminal {...common} limits={entry} />
        );
      }}
    </SystemWindow>
  );
}
