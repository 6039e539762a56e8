import { ActionIcon, Group, Text } from '@mantine/core';
import { IconExternalLink, IconX } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { lazy, type ReactNode, Suspense } from 'react';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { FilesButton } from '../../connect/system-files/FilesButton.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { useDockedSystem } from './docked-system.ts';
import { useOwnRange } from './queries.ts';
import classes from './Workbench.module.css';

const SystemTerminal = lazy(async () => ({
  default: (await import('../../connect/terminals/SystemTerminal.tsx')).SystemTerminal,
}));

function Dock({ vpcId, system, onClose }: { vpcId: string; system: System; onClose: () => void }) {
  const params = { vpcId, instanceId: system.InstanceId };
  const heading = (
    <Group gap="xs" wrap="nowrap" miw={0}>
      <IconButton label="Close the terminal" icon={IconX} onClick={onClose} />
      <ActionIcon
        size={28}
        aria-label="Open a terminal in a new tab"
        renderRoot={(props) => (
          <Link to="/console/$vpcId/$instanceId" params={params} target="_blank" {...props} />
        )}
      >
        <IconExternalLink size={15} />
      </ActionIcon>
      <Text fw={600} truncate>
        {system.Name}
      </Text>
      <Text c="dimmed" visibleFrom="xs">
        <Copyable>{system.IpAddress}</Copyable>
      </Text>
    </Group>
  );
  return (
    <div className={classes.dock}>
      <Suspense>
        <SystemTerminal
          VpcId={vpcId}
          InstanceId={system.InstanceId}
          heading={heading}
          limits={system.Guacamole}
          tools={<FilesButton VpcId={vpcId} system={system} />}
        />
      </Suspense>
    </div>
  );
}

/** The event's page, with a terminal beside whichever tab is open. */
export function Workbench({ children }: { children: ReactNode }) {
  const { VpcId, Systems } = useOwnRange();
  const { id, undock } = useDockedSystem();
  const system = Systems.find(({ InstanceId }) => InstanceId === id);
  return (
    <div className={classes.bench}>
      <div>{children}</div>
      {VpcId && system && <Dock key={id} vpcId={VpcId} system={system} onClose={undock} />}
    </div>
  );
}
