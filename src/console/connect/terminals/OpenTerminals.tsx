import { Group, Text } from '@mantine/core';
import { IconEye, IconKeyboard } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { LiveTerminal } from '../../../contract/connect/terminals/entities.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Age } from '../../ui/Time.tsx';
import { eventTerminalsQuery, terminalsQuery } from './queries.ts';
import { describeWatchers } from './wording.ts';

function LookIn({ terminal, join, size }: { terminal: LiveTerminal; join?: true; size: string }) {
  const [verb, Glyph] = join ? (['Join', IconKeyboard] as const) : (['Watch', IconEye] as const);
  return (
    <ButtonLink
      to="/watch/$vpcId/$terminalId"
      params={{ vpcId: terminal.VpcId, terminalId: terminal.TerminalId }}
      search={{ join }}
      target="_blank"
      variant="default"
      size={size}
      flex="none"
      leftSection={<Glyph size={14} />}
      aria-label={`${verb} ${terminal.UserName} on ${terminal.SystemName}`}
    >
      {verb}
    </ButtonLink>
  );
}

const COLUMNS: Column<LiveTerminal>[] = [
  {
    header: 'Person',
    cell: ({ UserName, Watchers }) => (
      <>
        <Text fw={550}>{UserName}</Text>
        <Text size="xs" c="dimmed">
          {describeWatchers(Watchers)}
        </Text>
      </>
    ),
  },
  { header: 'System', cell: ({ SystemName }) => SystemName },
  { header: 'Open for', cell: ({ OpenedAt }) => <Age since={OpenedAt} /> },
  {
    header: 'Actions',
    kind: 'actions',
    cell: (terminal) => (
      <>
        <LookIn terminal={terminal} size="xs" />
        <LookIn terminal={terminal} size="xs" join />
      </>
    ),
  },
];

/** For managers, while any terminal is open in the range, or on one of its systems. */
export function OpenTerminals({ range, instanceId }: { range: Range; instanceId?: string }) {
  const { data } = useQuery({ ...terminalsQuery(range.VpcId), enabled: range.abilities.canWatchTerminals });
  const open = data?.Terminals.filter(({ InstanceId }) => !instanceId || InstanceId === instanceId);
  if (!open?.length) return null;
  return (
    <Panel title="Open terminals" description="Whoever you watch or join sees that you do." flush>
      <Rows label="Open terminals" columns={COLUMNS} rows={open} rowKey={({ TerminalId }) => TerminalId} />
    </Panel>
  );
}

/** The short form, for a team's cell in its event's grid. All the cells share one query. */
export function TeamTerminals({ eventId, teamId }: { eventId: string; teamId: string }) {
  const { data } = useQuery(eventTerminalsQuery(eventId));
  return data?.Terminals.filter(({ TeamId }) => TeamId === teamId).map((terminal) => (
    <Group key={terminal.TerminalId} justify="space-between" gap="xs" wrap="nowrap">
      <Text size="xs" truncate>
        {terminal.UserName}{' '}
        <Text span inherit c="dimmed">
          on {terminal.SystemName}
        </Text>
      </Text>
      <LookIn terminal={terminal} size="compact-xs" />
    </Group>
  ));
}
