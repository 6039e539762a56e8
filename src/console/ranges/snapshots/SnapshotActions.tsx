import { IconArrowBackUp, IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import * as api from '../../../contract/ranges/snapshots/endpoints.ts';
import {
  ORIGINAL,
  revertProblem,
  type Snapshot,
  snapshotDeleteProblem,
  snapshotProblem,
} from '../../../contract/ranges/snapshots/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Consequences } from '../lifecycle/Consequences.tsx';
import { RetryButton } from '../lifecycle/RetryButton.tsx';
import { snapshotNamesOf } from '../systems/losses.ts';

export interface SnapshotRow {
  range: Range;
  snapshot: Snapshot;
  /** Absent for a full snapshot. */
  system?: System;
}

const NEEDS_EDITING = 'This needs Editing permission on the range';

const namesOf = (systems: { Name: string }[]) => systems.map(({ Name }) => Name);

const labelOf = ({ snapshot, system }: SnapshotRow) =>
  system && snapshot.SnapId === ORIGINAL ? `the original of ${system.Name}` : snapshot.CustomerName;

function RevertButton(row: SnapshotRow) {
  const { range, snapshot, system } = row;
  const identity = { VpcId: range.VpcId, SnapId: snapshot.SnapId };
  const subject = system?.Name ?? range.Name;
  const failure = system ? 'Failed to revert instance' : 'Failed to revert lab';
  const revert = useAction(api.revertToSnapshot, { failure, success: `Reverting ${subject}` });

  const ask = (consequences?: ReactNode) =>
    confirm({
      title: `Revert ${subject}?`,
      message: (
        <>
          {system ? 'Its disk goes' : 'The disks go'} back to “{snapshot.CustomerName}”, and all that was
          written since is lost.
          {consequences}
        </>
      ),
      confirmLabel: 'Revert',
      danger: true,
      onConfirm: () => revert.mutateAsync({ ...identity, InstanceId: system?.InstanceId }),
    });
  const preview = useAction(api.previewRevert, {
    failure,
    onSuccess: ({ Reverted, Restored, Removed }) =>
      ask(
        <Consequences
          lines={[
            { label: 'Deleted, because they were added since', tone: 'critical', names: namesOf(Removed) },
            {
              label: 'Their snapshots, deleted with them',
              tone: 'critical',
              names: snapshotNamesOf(
                range.Systems.filter(({ InstanceId }) =>
                  Removed.some((each) => each.InstanceId === InstanceId),
                ),
              ),
            },
            { label: 'Brought back', tone: 'success', names: namesOf(Restored) },
            { label: 'Reverted', tone: 'warning', names: namesOf(Reverted) },
          ]}
        />,
      ),
  });

  const affected = system ? [system] : range.Systems.filter(({ AdminBox }) => !AdminBox);
  const problem =
    snapshotProblem(snapshot) ?? affected.map(({ State }) => revertProblem(State)).find(Boolean);
  return (
    <ActionButton
      size="xs"
      icon={IconArrowBackUp}
      aria-label={`Revert to ${labelOf(row)}`}
      loading={preview.isPending}
      disabledReason={range.abilities.canEdit ? problem : NEEDS_EDITING}
      onClick={() => (system ? ask() : preview.mutate(identity))}
    >
      Revert
    </ActionButton>
  );
}

function DeleteButton(row: SnapshotRow) {
  const { range, snapshot, system } = row;
  const name = snapshot.CustomerName;
  const remove = useAction(system ? api.deleteSystemSnapshot : api.deleteFullSnapshot, {
    failure: 'Failed to delete snapshot',
    success: `Deleted ${name}`,
  });
  return (
    <IconButton
      label={`Delete ${labelOf(row)}`}
      icon={IconTrash}
      disabledReason={range.abilities.canEdit ? snapshotDeleteProblem(snapshot) : NEEDS_EDITING}
      onClick={() =>
        confirm({
          title: `Delete ${name}?`,
          message: 'You can no longer go back to it. Systems and other snapshots are not affected.',
          confirmLabel: 'Delete',
          danger: true,
          onConfirm: () => remove.mutateAsync({ VpcId: range.VpcId, SnapId: snapshot.SnapId }),
        })
      }
    />
  );
}

export const SnapshotActions = (row: SnapshotRow) => (
  <>
    {row.snapshot.SnapId === ORIGINAL && row.snapshot.Failure && <RetryButton range={row.range} />}
    <RevertButton {...row} />
    <DeleteButton {...row} />
  </>
);
