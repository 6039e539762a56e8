import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Status } from '../../../contract/installation/operator/status.ts';
import { messageOf } from '../../api/failures.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ImageBuilds } from '../../hosts/hosting/ImageBuilds.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { formatSize } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Age } from '../../ui/Time.tsx';
import { HostPanel } from './HostPanel.tsx';
import { statusQuery } from './queries.ts';
import { WorkPanel } from './WorkPanel.tsx';

const Server = ({ Version, StartTime, Database, Memory, Connections }: Status) => (
  <Panel>
    <Facts>
      <Fact label="Version">{Version}</Fact>
      <Fact label="Up for">
        <Age since={StartTime} />
      </Fact>
      <Fact label="Database">{Database === 'embedded' ? 'Embedded' : 'PostgreSQL'}</Fact>
      <Fact label="Server memory">{formatSize(Memory)}</Fact>
      <Fact label="Live pages">{Connections.streams.toLocaleString()}</Fact>
      <Fact label="Terminals">{Connections.terminals.toLocaleString()}</Fact>
      <Fact label="Desktops">{Connections.desktops.toLocaleString()}</Fact>
      <Fact label="Tunnels">{Connections.tunnels.toLocaleString()}</Fact>
    </Facts>
  </Panel>
);

export function StatusPage() {
  const query = useQuery(statusQuery);
  return (
    <Loaded query={query} failure="Failed to load the status">
      {(status) => (
        <Stack>
          {query.error && (
            <Notice tone="warning" title="These figures are out of date">
              They were read <Age since={query.dataUpdatedAt} /> ago.{' '}
              {messageOf(query.error, 'The server does not answer.')}
            </Notice>
          )}
          <Server {...status} />
          {status.Hosts.map((host) => (
            <HostPanel key={host.Id} host={host} />
          ))}
          <ImageBuilds />
          <WorkPanel kind="running" {...status.Running} />
          <WorkPanel kind="failed" {...status.Failures} />
        </Stack>
      )}
    </Loaded>
  );
}
