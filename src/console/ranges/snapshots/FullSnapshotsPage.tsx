import { Group, Stack, Text } from '@mantine/core';
import { fullSnapshotCount, snapshotLimitProblem } from '../../../contract/ranges/snapshots/entities.ts';
import { useRange } from '../lifecycle/queries.ts';
import { rangeCaptureProblem } from './problems.ts';
import { useSavesAtOnce } from './saving.ts';
import { SnapshotsTable } from './SnapshotsTable.tsx';
import { TakeSnapshotButton } from './TakeSnapshotButton.tsx';

export function FullSnapshotsPage() {
  const range = useRange();
  const savesAtOnce = useSavesAtOnce(range);
  const count = fullSnapshotCount(range.Snapshots);
  const empty = range.SystemCount === 0 ? 'This range has no systems to snapshot' : undefined;
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Text c="dimmed">
          Every system{savesAtOnce && ' at one instant'}. {count} of {range.FullLabSnapLimit} used, counting
          the original.
        </Text>
        <TakeSnapshotButton
          range={range}
          problem={empty ?? snapshotLimitProblem(count, range.FullLabSnapLimit) ?? rangeCaptureProblem(range)}
        />
      </Group>
      <SnapshotsTable rows={range.Snapshots.map((snapshot) => ({ range, snapshot }))} />
    </Stack>
  );
}
