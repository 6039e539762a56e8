import { Group, NativeSelect, Stack } from '@mantine/core';
import { useNavigate, useParams } from '@tanstack/react-router';
import { captureProblem } from '../../../contract/ranges/snapshots/entities.ts';
import { useRange } from '../lifecycle/queries.ts';
import { SnapshotsTable } from './SnapshotsTable.tsx';
import { TakeSnapshotButton } from './TakeSnapshotButton.tsx';

export function SystemSnapshotsPage() {
  const range = useRange();
  const navigate = useNavigate();
  const { instanceId } = useParams({ strict: false });
  const systems = range.Systems.filter(({ AdminBox }) => !AdminBox);
  const chosen = systems.find(({ InstanceId }) => InstanceId === instanceId);
  const subject = systems.length === 1 ? systems[0] : chosen;
  const rows = (chosen ? [chosen] : systems).flatMap((system) =>
    (system.Snapshots ?? []).map((snapshot) => ({ range, system, snapshot })),
  );

  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <NativeSelect
          aria-label="System"
          w={260}
          value={chosen?.InstanceId ?? ''}
          data={[
            { value: '', label: 'All systems' },
            ...systems.map(({ InstanceId, Name }) => ({ value: InstanceId, label: Name })),
          ]}
          onChange={({ currentTarget: { value } }) =>
            navigate({
              to: '/labs/$vpcId/snapshots/system/{-$instanceId}',
              params: { vpcId: range.VpcId, instanceId: value || undefined },
            })
          }
        />
        <TakeSnapshotButton
          range={range}
          system={subject}
          problem={subject ? captureProblem(subject.State) : 'Choose a system first'}
        />
      </Group>
      <SnapshotsTable rows={rows} withSystems />
    </Stack>
  );
}
