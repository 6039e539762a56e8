import { Group, Stack, Title } from '@mantine/core';
import { Navigate, Outlet, useParams } from '@tanstack/react-router';
import { useUser } from '../../api/user.ts';
import { ScreenButton } from '../../connect/desktops/ScreenButton.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { PlaybookFailure } from '../../ranges/playbooks/PlaybookFailure.tsx';
import { ScriptFailure } from '../../ranges/scripts/ScriptFailure.tsx';
import { SnapshotsLink } from '../../ranges/snapshots/SnapshotsLink.tsx';
import { ConnectButton } from '../../ranges/systems/ConnectButton.tsx';
import { CurrentSystem } from '../../ranges/systems/current-system.ts';
import { LaunchFailure } from '../../ranges/systems/LaunchFailure.tsx';
import { PauseNotice } from '../../ranges/systems/PauseNotice.tsx';
import { SystemPower } from '../../ranges/systems/SystemPower.tsx';
import { SystemStatus } from '../../ranges/systems/SystemStatus.tsx';
import { UnreachableNotice } from '../../ranges/systems/UnreachableNotice.tsx';
import { BackLink } from '../../ui/links.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export function SystemLayout() {
  const params = useParams({ from: '/_app/labs/$vpcId/systems/$instanceId' });
  const range = useRange();
  const { ansiblePlaybooks } = useUser().Features;
  const system = range.Systems.find(({ InstanceId }) => InstanceId === params.instanceId);
  if (!system) return <Navigate to="/labs/$vpcId/systems" params={params} replace />;
  const { canEdit } = range.abilities;

  return (
    <CurrentSystem value={system}>
      <Stack mb="md">
        <Group gap="sm">
          <Group gap="sm" wrap="nowrap" flex="1 1 18rem">
            <BackLink
              to="/labs/$vpcId/systems"
              params={params}
              activeOptions={{ exact: true }}
              aria-label="All systems"
            />
            <Title order={2} fz="xl">
              {system.Name}
            </Title>
            <SystemStatus system={system} />
          </Group>
          <Group gap={6}>
            <ConnectButton range={range} system={system} primary />
            <ScreenButton vpcId={range.VpcId} system={system} />
            <SnapshotsLink range={range} system={system} />
            <SystemPower range={range} system={system} />
          </Group>
        </Group>
        <LaunchFailure range={range} system={system} />
        <PauseNotice system={system} />
        <UnreachableNotice system={system} />
        <ScriptFailure range={range} system={system} />
        <PlaybookFailure range={range} system={system} />
      </Stack>
      <RoutedTabs label="System" nested>
        <Tab to="/labs/$vpcId/systems/$instanceId" params={params} activeOptions={{ exact: true }}>
          General
        </Tab>
        {range.abilities.canView && (
          <>
            <Tab to="/labs/$vpcId/systems/$instanceId/specs" params={params}>
              Specs
            </Tab>
            <Tab to="/labs/$vpcId/systems/$instanceId/network" params={params}>
              Network
            </Tab>
            <Tab to="/labs/$vpcId/systems/$instanceId/credentials" params={params}>
              Credentials
            </Tab>
          </>
        )}
        {canEdit && !range.TeamSim && (
          <Tab to="/labs/$vpcId/systems/$instanceId/image" params={params}>
            Image
          </Tab>
        )}
        {canEdit && ansiblePlaybooks && !system.AdminBox && (
          <Tab to="/labs/$vpcId/systems/$instanceId/playbooks" params={params}>
            Ansible Playbooks
          </Tab>
        )}
        {canEdit && (
          <Tab to="/labs/$vpcId/systems/$instanceId/delete" params={params} end>
            Delete
          </Tab>
        )}
      </RoutedTabs>
      {/* Keyed, so that a form never carries one system's values over to the next. */}
      <Outlet key={system.InstanceId} />
    </CurrentSystem>
  );
}
