import { Group, Text } from '@mantine/core';
import { IconArrowRight, IconServer } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { connectProblem } from '../../../contract/ranges/systems/states.ts';
import { ScreenButton } from '../../connect/desktops/ScreenButton.tsx';
import { sizeInWords } from '../../ranges/lifecycle/wording.ts';
import { AttackerBadge } from '../../ranges/systems/AttackerBadge.tsx';
import { ConnectButton } from '../../ranges/systems/ConnectButton.tsx';
import { KIND_NAMES } from '../../ranges/systems/kinds.tsx';
import { SystemPower } from '../../ranges/systems/SystemPower.tsx';
import { SystemStatus } from '../../ranges/systems/SystemStatus.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { TextLink } from '../../ui/links.tsx';
import { type List, pageOf } from '../../ui/list.ts';

/** The system whose Connect button is pointed out to someone who has not connected in this range yet. */
function firstToConnectTo({ Prompts, Systems, AdminBoxOn }: Range) {
  if (!Prompts.connectToSystem) return undefined;
  const candidates = Systems.filter((system) => system.ConsoleProtocol && !system.AdminBox);
  const first = candidates.find((system) => system.Attacker) ?? candidates[0];
  return first && !connectProblem(first, AdminBoxOn) ? first : undefined;
}

const Note = ({ children }: { children: string | undefined }) => (
  <Text size="xs" c="dimmed">
    {children}
  </Text>
);

function columnsFor(range: Range): Column<System>[] {
  const hinted = firstToConnectTo(range);
  const subnetName = (id: string) => range.Subnets.find((subnet) => subnet.Id === id)?.Name;
  return [
    {
      header: 'Name',
      cell: ({ InstanceId, Name, Hostname, Attacker }) => (
        <>
          <Group gap={6}>
            <TextLink
              to="/labs/$vpcId/systems/$instanceId"
              params={{ vpcId: range.VpcId, instanceId: InstanceId }}
              c="inherit"
              fw={550}
            >
              {Name}
            </TextLink>
            {Attacker && <AttackerBadge />}
          </Group>
          <Text size="xs" c="dimmed">
            <Copyable>{Hostname}</Copyable>
          </Text>
        </>
      ),
    },
    { header: 'State', width: 170, cell: (system) => <SystemStatus system={system} /> },
    {
      header: 'Address',
      cell: ({ NetworkInterfaces }) => (
        <Group gap="0 16px">
          {NetworkInterfaces.map(({ IpAddress, SubnetId }) => (
            <div key={IpAddress}>
              <Copyable>{IpAddress}</Copyable>
              <Text size="xs" c="dimmed" maw="9rem" truncate>
                {subnetName(SubnetId)}
              </Text>
            </div>
          ))}
        </Group>
      ),
    },
    {
      header: 'System',
      cell: ({ OS, Kind, resources }) => (
        <>
          {OS}
          {resources.vCPU > 0 && (
            <Note>{`${KIND_NAMES[Kind]} · ${sizeInWords(resources.vCPU, resources.RAM)}`}</Note>
          )}
        </>
      ),
    },
    {
      header: 'Actions',
      kind: 'actions',
      width: range.Systems.some(({ HasScreen }) => HasScreen) ? 380 : 320,
      cell: (system) => (
        <>
          {system === hinted && (
            <Group gap={4} wrap="nowrap" c="var(--accent-text)" fz="xs" fw={500}>
              Start here <IconArrowRight size={13} />
            </Group>
          )}
          <ScreenButton vpcId={range.VpcId} system={system} />
          <ConnectButton range={range} system={system} primary={system === hinted} />
          <SystemPower range={range} system={system} />
        </>
      ),
    },
  ];
}

const searchedTexts = ({ Name, Hostname, OS, NetworkInterfaces }: System) => [
  Name,
  Hostname,
  OS,
  ...NetworkInterfaces.map(({ IpAddress }) => IpAddress),
];

export function SystemsTable({ range, list }: { range: Range; list: List }) {
  const adminBoxLast = range.Systems.toSorted((a, b) => Number(a.AdminBox) - Number(b.AdminBox));
  return (
    <DataTable
      label="Systems"
      wraps
      columns={columnsFor(range)}
      rowKey={(system) => system.InstanceId}
      {...pageOf(adminBoxLast, list, searchedTexts)}
      empty={
        <EmptyState icon={IconServer} title="No system here is open to you">
          Someone who edits this range can mark a system as Attacker to let you reach it.
        </EmptyState>
      }
    />
  );
}
