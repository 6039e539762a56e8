import { Group, Stack, Text } from '@mantine/core';
import { IconRestore, IconServer } from '@tabler/icons-react';
import { resetOwnRange } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { whyNotSelfReset } from '../../../contract/exercises/team-ranges/states.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { revertProblem } from '../../../contract/ranges/snapshots/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useAction } from '../../api/action.ts';
import { ScreenButton } from '../../connect/desktops/ScreenButton.tsx';
import { RangeStatus } from '../../ranges/lifecycle/RangeStatus.tsx';
import { useCheckIn } from '../../ranges/settings/check-in.ts';
import { SystemStatus } from '../../ranges/systems/SystemStatus.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { EventConnect } from './EventConnect.tsx';

/** Of one system, or of the whole range with the systems that participants do not see. */
function ResetButton({ range, system }: { range: Range; system?: System }) {
  const event = useEvent();
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotSelfReset(event, range.SelfReset ?? false, now + skew) ?? '');
  const name = system?.Name ?? 'the range';
  const reset = useAction(resetOwnRange, {
    failure: `Failed to reset ${name}`,
    success: `Resetting ${name}`,
  });
  const busy = system ? revertProblem(system.State) : range.Pending && 'The range is busy';
  const ask = () =>
    confirm({
      title: `Reset ${name}?`,
      message:
        'It goes back to how it was launched, and what your team changed there is lost. Your points stay.',
      confirmLabel: 'Reset',
      danger: true,
      onConfirm: () => reset.mutateAsync({ eventId: event.EventId, InstanceId: system?.InstanceId }),
    });
  return (
    <ActionButton
      size="xs"
      icon={IconRestore}
      aria-label={system && `Reset ${name}`}
      disabledReason={refusal || busy || undefined}
      onClick={ask}
    >
      {system ? 'Reset' : 'Reset range'}
    </ActionButton>
  );
}

const columnsFor = (range: Range): Column<System>[] => [
  {
    header: 'Name',
    cell: ({ Name, OS }) => (
      <Stack gap={0}>
        <Text fw={550}>
          <bdi>{Name}</bdi>
        </Text>
        <Text size="xs" c="dimmed">
          {OS}
        </Text>
      </Stack>
    ),
  },
  { header: 'State', cell: (system) => <SystemStatus system={system} /> },
  { header: 'Address', cell: ({ IpAddress }) => <Copyable>{IpAddress}</Copyable> },
  {
    header: 'Actions',
    kind: 'actions',
    cell: (system) => (
      <>
        <ScreenButton vpcId={range.VpcId} system={system} />
        <EventConnect range={range} system={system} />
        {!system.AdminBox && <ResetButton range={range} system={system} />}
      </>
    ),
  },
];

export function OwnSystems({ range }: { range: Range }) {
  useCheckIn(range.VpcId);
  const actions = (
    <Group gap="xs">
      <RangeStatus range={range} />
      <ResetButton range={range} />
      <ButtonLink to="/labs/$vpcId" params={{ vpcId: range.VpcId }} variant="default" size="xs">
        Open range
      </ButtonLink>
    </Group>
  );
  return (
    <Panel title="Your systems" description={`On the network ${range.VpcCidr}`} actions={actions} flush>
      {range.Systems.length > 0 ? (
        <Rows
          wraps
          label="Systems"
          columns={columnsFor(range)}
          rows={range.Systems}
          rowKey={({ InstanceId }) => InstanceId}
        />
      ) : (
        <EmptyState icon={IconServer} title="No system here is open to you">
          The brief says how to reach this range.
        </EmptyState>
      )}
    </Panel>
  );
}
