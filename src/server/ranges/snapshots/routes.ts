import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/snapshots/endpoints.ts';
import {
  fullSnapshotCount,
  snapshotDeleteProblem,
  snapshotLimitProblem,
} from '../../../contract/ranges/snapshots/entities.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { describeSubnets } from '../model/describe.ts';
import { announceRange, changeRange, lockRange, type RangeChange } from '../model/intent.ts';
import { systemsOf } from '../model/systems.ts';
import { collectionJobs, collectSoon } from '../saved-disks/collect.ts';
import { requestCapture } from '../saved-disks/request.ts';
import { findSnapshot, snapshotNotFound, snapshotsOf } from '../saved-disks/snapshots.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { planRevert, revertToSnapshot } from './revert.ts';

async function assertRoomForFullSnapshot({ tx, range }: RangeChange) {
  const { Snapshots, FullLabSnapLimit } = (await snapshotsOf(tx, range)).ofRange;
  const problem = snapshotLimitProblem(fullSnapshotCount(Snapshots), FullLabSnapLimit);
  if (problem) throw new ApiError('snapshot_limit', problem);
}

const takeSnapshot: Handler<typeof api.takeSnapshot> = async (services, { actor, range, input }) => {
  const { InstanceId: systemId, CustomerName: name } = input;
  const id = newId(systemId ? 'csnap' : 'fsnap');
  const request = { rangeId: range.id, userId: actor.userId, title: `Take the snapshot ${name}` };
  const started = await changeRange(services, request, async (change) => {
    const { tx } = change;
    if (!systemId) await assertRoomForFullSnapshot(change);
    const { captureId, systems } = await requestCapture(change, 'snapshot', systemId);
    if (systems.length === 0) throw new ApiError('wrong_state', 'This range has no systems to snapshot');
    const subnets = systemId ? [] : await describeSubnets(tx, range.id);
    const sources = Object.fromEntries(change.systems.map((system) => [system.id, system.sourceDiskId]));
    const contents = JSON.stringify({ systems, subnets, sources });
    await tx
      .insertInto('snapshots')
      .values({ rangeId: range.id, id, systemId, name, captureId, contents })
      .execute();
  });
  return { ...started, SnapId: id };
};

async function deleteSnapshot(
  services: RangeServices,
  input: { VpcId: string; SnapId: string; InstanceId?: string },
  kind: 'full' | 'system',
) {
  await services.db.transaction().execute(async (tx) => {
    await lockRange(tx, input.VpcId);
    const { systemId, captureId, status } = await findSnapshot(tx, input.VpcId, input.SnapId);
    const problem = snapshotDeleteProblem({ SnapId: input.SnapId, Pending: status === 'pending' });
    if (problem) throw new ApiError('wrong_state', problem);
    const matches = kind === 'full' ? !systemId : systemId && systemId === (input.InstanceId ?? systemId);
    if (!matches) throw snapshotNotFound();
    await tx.deleteFrom('captures').where('id', '=', captureId).execute();
  });
  announceRange(services, input.VpcId);
  await collectSoon(services);
}

const named = (systems: { id: string; name: string }[]) =>
  systems.map(({ id, name }) => ({ InstanceId: id, Name: name }));

export const snapshots: Feature<RangeServices> = {
  jobs: collectionJobs,
  routes: [
    handle(api.takeSnapshot, takeSnapshot),

    handle(api.previewRevert, async ({ db }, { range, input }) => {
      const snapshot = await findSnapshot(db, range.id, input.SnapId);
      const { reverted, restored, removed } = planRevert(snapshot, await systemsOf(db, range.id));
      return { Reverted: named(reverted), Restored: named(restored), Removed: named(removed) };
    }),

    handle(api.revertToSnapshot, async (services, { actor, range, input: { SnapId, InstanceId } }) => {
      const request = { rangeId: range.id, userId: actor.userId, snapshotId: SnapId, systemId: InstanceId };
      return { ...(await revertToSnapshot(services, request)), SnapId };
    }),

    handle(api.deleteSystemSnapshot, (services, { input }) => deleteSnapshot(services, input, 'system')),

    handle(api.deleteFullSnapshot, (services, { input }) => deleteSnapshot(services, input, 'full')),
  ],
};
