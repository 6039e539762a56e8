import { SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { isLoopback } from '../../../contract/ranges/network/addresses.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { TableSection } from '../../people/users/TableSection.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { useList } from '../../ui/list.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { ConfigsTable } from './ConfigsTable.tsx';
import { NewConfigButton } from './NewConfigButton.tsx';
import { vpnQuery } from './queries.ts';

function WaysIn({ range, server }: { range: Range; server: { Host: string; Port: number } | undefined }) {
  const system = range.Systems.find(({ AdminBox }) => !AdminBox)?.Hostname ?? 'SYSTEM';
  return (
    <SimpleGrid cols={{ sm: 2 }}>
      <Panel title="With OpenVPN">
        <Text c="dimmed" mb="xs">
          Download a config and open it in an OpenVPN client. Only traffic for {range.VpcCidr} takes the VPN.
          {server && ` It connects to UDP port ${server.Port} of ${server.Host}.`}
        </Text>
        <Copyable>sudo openvpn NAME.ovpn</Copyable>
      </Panel>
      <Panel title="Where VPNs are blocked">
        <Text c="dimmed" mb="xs">
          The command line reaches a system through this site. Set TILTYARD_URL to its address, and
          TILTYARD_TOKEN to an API key from your settings.
        </Text>
        <Copyable>{`tiltyard ssh ${range.VpcId} ${system}`}</Copyable>
      </Panel>
    </SimpleGrid>
  );
}

export function VpnPage() {
  const range = useRange();
  const list = useList();
  const query = useQuery(vpnQuery(range.VpcId));
  const { canEdit } = range.abilities;
  const actions = (
    <>
      {canEdit && <SearchBox list={list} label="Filter configs" />}
      <NewConfigButton range={range} />
    </>
  );

  return (
    <Loaded query={query} failure="Failed to load VPN configs">
      {({ VPNConfigs, Server, Unavailable }) => (
        <Stack>
          {Unavailable && (
            <Notice tone="warning" title="The VPN is unavailable">
              {Unavailable}
            </Notice>
          )}
          {Server && isLoopback(Server.Host) && (
            <Notice tone="info">
              The VPN takes connections only from the machine that Tiltyard runs on. The operator can open it
              with TILTYARD_VPN_HOST.
            </Notice>
          )}
          <TableSection
            title="VPN configs"
            description={
              VPNConfigs.length > 0
                ? `${VPNConfigs.filter(({ Connection }) => Connection).length} of ${VPNConfigs.length} connected`
                : undefined
            }
            actions={actions}
          >
            <ConfigsTable configs={VPNConfigs} list={list} withOwner={canEdit} />
          </TableSection>
          <WaysIn range={range} server={Server} />
        </Stack>
      )}
    </Loaded>
  );
}
