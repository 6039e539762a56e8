import { Group, Stack, Text } from '@mantine/core';
import { IconMasksTheater } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { rehearse } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { Demand, Rehearsal } from '../../../contract/exercises/team-ranges/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { formatDuration, formatSize } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { TeamName } from '../scoring/TeamName.tsx';
import { rehearsalQuery } from './queries.ts';
import { TeamRangeStatus } from './TeamRangeStatus.tsx';

const amount = (header: string, field: Exclude<keyof Demand, 'Resource'>): Column<Demand> => ({
  header,
  kind: 'number',
  cell: (demand) => (demand.Resource === 'vCPU limit' ? demand[field] : formatSize(demand[field])),
});

const columns: Column<Demand>[] = [
  { header: 'Resource', cell: ({ Resource }) => Resource },
  amount('Per team', 'PerTeam'),
  amount('Needed', 'Needed'),
  amount('Available', 'Available'),
];

function Report({ report }: { report: NonNullable<Rehearsal['Report']> }) {
  const { LaunchMs, OtherTeams, RoomFor, Fits, Demands } = report;
  return (
    <>
      <Notice
        tone={Fits ? 'success' : 'warning'}
        title={Fits ? 'All teams will fit' : 'Not all teams will fit'}
      >
        {LaunchMs !== undefined && `The launch took ${formatDuration(LaunchMs)}. `}
        There {OtherTeams === 1 ? 'is' : 'are'} {counted(OtherTeams, 'team')} to go
        {RoomFor !== undefined && `, and room for ${RoomFor.toLocaleString()}`}.
      </Notice>
      {Demands.length > 0 && (
        <Rows label="Resources" columns={columns} rows={Demands} rowKey={({ Resource }) => Resource} />
      )}
      <Text size="xs" c="dimmed">
        Memory and disk are what this range uses now, plus a quarter. Work in it as a team would, and come
        back.
      </Text>
    </>
  );
}

export function RehearsalPanel({ eventId }: { eventId: string }) {
  const query = useQuery(rehearsalQuery(eventId));
  const rehearsal = query.data?.Rehearsal;
  const start = useAction(rehearse, { failure: 'Failed to launch lab' });
  const button = (
    <ActionButton
      size="xs"
      icon={IconMasksTheater}
      loading={start.isPending}
      onClick={() => start.mutate({ eventId, teamId: rehearsal?.Team.TeamId })}
    >
      {rehearsal?.Report ? 'Measure again' : 'Rehearse'}
    </ActionButton>
  );

  return (
    <Panel title="Rehearsal" actions={button}>
      <Loaded query={query} failure="Failed to load the rehearsal">
        {() =>
          rehearsal ? (
            <Stack gap="sm">
              <Group justify="space-between">
                <TeamName team={rehearsal.Team} />
                <TeamRangeStatus state={rehearsal.Team.State} />
              </Group>
              {rehearsal.Team.Failure && <Text c="var(--tone-critical)">{rehearsal.Team.Failure}</Text>}
              {rehearsal.Report && <Report report={rehearsal.Report} />}
            </Stack>
          ) : (
            <Text c="dimmed">
              Launch one team&apos;s range and plant its flags, to learn from what it really uses whether all
              teams will fit. The team keeps the range.
            </Text>
          )
        }
      </Loaded>
    </Panel>
  );
}
