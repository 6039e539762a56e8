import { Stack } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { deleteRange, forceDeleteRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { useAction } from '../../api/action.ts';
import { useUser } from '../../api/user.ts';
import { Consequences } from '../../ranges/lifecycle/Consequences.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { snapshotNamesOf } from '../../ranges/systems/losses.ts';
import { DangerPanel } from '../../ui/DangerPanel.tsx';

function Losses({ range: { Systems, Snapshots, Documents, LabApps } }: { range: Range }) {
  const full = Snapshots.filter(({ SnapId }) => SnapId !== ORIGINAL).map(({ CustomerName }) => CustomerName);
  const lost = {
    Systems: Systems.filter(({ AdminBox }) => !AdminBox).map(({ Name }) => Name),
    Snapshots: [...full, ...snapshotNamesOf(Systems)],
    Documents: Documents.map(({ Name }) => Name),
    Apps: LabApps.map(({ Name }) => Name),
  };
  return (
    <>
      Its network, readmes and VPN configs are removed, and its systems with everything on their disks.
      Templates and images that were made from it stay. This cannot be undone.
      <Consequences
        lines={Object.entries(lost).map(([label, names]) => ({ label, tone: 'critical', names }))}
      />
    </>
  );
}

export function DeleteRangePage() {
  const range = useRange();
  const { VpcId: vpcId, Name } = range;
  const { canForceDeleteLabs } = useUser().abilities;
  const navigate = useNavigate();
  const afterwards = { success: `Deleting ${Name}`, onSuccess: () => navigate({ to: '/labs' }) };
  const remove = useAction(deleteRange, { failure: 'Failed to delete range', ...afterwards });
  const force = useAction(forceDeleteRange, { failure: 'Failed to forcibly delete range', ...afterwards });

  return (
    <Stack>
      <DangerPanel
        title="Delete this range"
        loss={<Losses range={range} />}
        label="Delete Range"
        question={`Delete ${Name}?`}
        typeName={Name}
        onConfirm={() => remove.mutateAsync({ vpcId })}
      />
      {canForceDeleteLabs && (
        <DangerPanel
          title="If its host does not answer"
          loss="The same is lost, and the range leaves every list at once. Whatever its host still holds is removed when the host answers again."
          label="Force Delete Range"
          question={`Force delete ${Name}?`}
          typeName={Name}
          onConfirm={() => force.mutateAsync({ vpcId })}
        />
      )}
    </Stack>
  );
}
