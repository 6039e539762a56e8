import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { ORIGINAL, revertProblem, snapshotProblem } from '../../../contract/ranges/snapshots/entities.ts';
import { anyOf } from '../../platform/database/database.ts';
import { changeRange, type RangeChange, wantSystems } from '../model/intent.ts';
import { assertWithinLimits } from '../model/limits.ts';
import type { FullSystem } from '../model/systems.ts';
import { assertNetworkSound, systemsWithDisks } from '../saved-disks/request.ts';
import {
  findSnapshot,
  presentSnapshot,
  snapshotNotFound,
  type StoredSnapshot,
} from '../saved-disks/snapshots.ts';
import type { RangeServices } from '../services.ts';
import { retireSystems } from '../systems/change.ts';
import { restorePasswords } from '../systems/windows-passwords.ts';
import { restoreSystems } from './restore.ts';

const holds = (snapshot: StoredSnapshot, system: { id: string }) =>
  snapshot.contents.systems.some(({ id }) => id === system.id);

/** What going back to a full snapshot does to each system. */
export function planRevert(snapshot: StoredSnapshot, systems: FullSystem[]) {
  if (snapshot.systemId) throw snapshotNotFound();
  const present = systemsWithDisks(systems);
  // Nobody wants an empty range back. The original of a blank one is each system as it was added.
  if (snapshot.id === ORIGINAL && snapshot.contents.systems.length === 0)
    return { reverted: present, restored: [], removed: [] };
  return {
    reverted: present.filter((system) => holds(snapshot, system)),
    restored: snapshot.contents.systems.filter(({ id }) => !present.some((system) => system.id === id)),
    removed: present.filter((system) => !holds(snapshot, system)),
  };
}

function planSystemRevert(snapshot: StoredSnapshot, systems: FullSystem[], systemId: string) {
  const reverted = systemsWithDisks(systems, systemId);
  if (snapshot.id !== ORIGINAL && !holds(snapshot, { id: systemId })) throw snapshotNotFound();
  return { reverted, restored: [], removed: [] };
}

/** A capture that is waiting for a system was asked for first, and must get the disk as it is now. */
async function assertNoCaptureWaits({ tx, range }: RangeChange, systems: FullSystem[]) {
  const waiting = await tx
    .selectFrom('captures')
    .innerJoin('captureDisks', 'captureDisks.captureId', 'captures.id')
    .select('id')
    .where('rangeId', '=', range.id)
    .where('status', '=', 'pending')
    .where('systemId', '=', anyOf(systems.map(({ id }) => id)))
    .executeTakeFirst();
  if (waiting)
    throw new ApiError('wrong_state', 'Disks are still being saved. Revert when that has finished');
}

async function revertDisks(change: RangeChange, snapshot: StoredSnapshot, systems: FullSystem[]) {
  for (const { name, state } of systems) {
    const problem = revertProblem(state);
    if (problem) throw new ApiError('wrong_state', `${name}: ${problem}`);
  }
  await restorePasswords(change.tx, systems, snapshot.contents.systems);
  await wantSystems(change, systems, {
    state: 'reverting',
    diskGeneration: sql`disk_generation + 1`,
    // Only `original` can lack a system: one that was added after the launch.
    savedDiskId: sql`case when id = any(${snapshot.contents.systems.map(({ id }) => id)})
      then (select saved_disk_id from capture_disks where capture_id = ${snapshot.captureId} and system_id = systems.id)
      else source_disk_id end`,
  });
}

interface Request {
  rangeId: string;
  userId: string | null;
  /** `original` resets the range to its launch. */
  snapshotId: string;
  /** The whole range when absent. */
  systemId?: string;
}

export async function revertToSnapshot(
  services: RangeServices,
  { snapshotId, systemId, ...request }: Request,
) {
  const title = systemId ? 'Revert a system' : 'Revert the range';
  return changeRange(services, { ...request, title }, async (change) => {
    assertNetworkSound(change);
    const snapshot = await findSnapshot(change.tx, request.rangeId, snapshotId);
    const { reverted, restored, removed } = systemId
      ? planSystemRevert(snapshot, change.systems, systemId)
      : planRevert(snapshot, change.systems);
    const needsCapture = !systemId || holds(snapshot, { id: systemId });
    const problem = needsCapture && snapshotProblem(presentSnapshot(snapshot));
    if (problem) throw new ApiError('wrong_state', problem);

    await assertNoCaptureWaits(change, [...reverted, ...removed]);
    await revertDisks(change, snapshot, reverted);
    if (removed.length + restored.length > 0)
      await retireSystems(change, [...removed, ...change.systems.filter(({ deleted }) => deleted)]);
    if (restored.length > 0)
      await restoreSystems(services, change, { snapshot, restored, userId: request.userId });
    if (reverted.some(({ state }) => state === 'launch failed'))
      await assertWithinLimits(change.tx, change.range.organisationId);
  });
}
