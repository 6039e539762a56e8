import { Group, Stack, Title } from '@mantine/core';
import { Navigate } from '@tanstack/react-router';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { BackLink, TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { AppActions } from './AppActions.tsx';
import { listOf, useApp } from './current-app.ts';

export function AppPage() {
  const range = useRange();
  const app = useApp(range);
  if (!app) return <Navigate {...listOf(range)} replace />;
  const system = range.Systems.find(({ InstanceId }) => InstanceId === app.InstanceId);

  return (
    <Stack>
      <Group gap="sm">
        <Group gap="sm" wrap="nowrap" flex="1 1 12rem">
          <BackLink {...listOf(range)} activeOptions={{ exact: true }} aria-label="All applications" />
          <Title order={2} fz="xl">
            {app.Name}
          </Title>
        </Group>
        <Group gap={6}>
          <AppActions range={range} app={app} primary />
        </Group>
      </Group>
      {app.Unavailable && <Notice tone="warning">{app.Unavailable}</Notice>}
      <Panel title="Overview" description={app.Description}>
        <Facts>
          <Fact label="Address in the range">
            <Copyable>{app.Url}</Copyable>
          </Fact>
          {system && (
            <Fact label="Served by">
              <TextLink
                to="/labs/$vpcId/systems/$instanceId"
                params={{ vpcId: range.VpcId, instanceId: system.InstanceId }}
              >
                {system.Name}
              </TextLink>
            </Fact>
          )}
          <Fact label="Open to">{app.Attacker ? 'Everyone in the range' : 'Viewers and editors'}</Fact>
        </Facts>
      </Panel>
    </Stack>
  );
}
