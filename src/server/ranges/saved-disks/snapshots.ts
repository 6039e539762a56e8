import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { ORIGINAL, type Snapshot } from '../../../contract/ranges/snapshots/entities.ts';
import type { Db } from '../../platform/database/database.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { CAPTURE_BYTES } from './storage.ts';

export const snapshotNotFound = () => new ApiError('not_found', 'could not find snapshot');

const snapshotsIn = (db: Db, rangeId: string) =>
  db
    .selectFrom('snapshots')
    .innerJoin('captures', 'captures.id', 'snapshots.captureId')
    .select(['snapshots.id', 'systemId', 'name', 'status', 'failure', 'createdAt', CAPTURE_BYTES])
    .where('snapshots.rangeId', '=', rangeId);

type Row = Awaited<ReturnType<ReturnType<typeof snapshotsIn>['execute']>>[number];

export const presentSnapshot = (row: Row): Snapshot => ({
  SnapId: row.id,
  CustomerName: row.name,
  CreateDate: row.createdAt.getTime(),
  Pending: row.status === 'pending',
  Failure: row.failure ?? undefined,
  Bytes: row.bytes,
});

export async function findSnapshot(db: Db, rangeId: string, snapshotId: string) {
  return snapshotsIn(db, rangeId)
    .select(['captureId', 'contents'])
    .where('snapshots.id', '=', snapshotId)
    .executeTakeFirstOrThrow(snapshotNotFound);
}

export type StoredSnapshot = Awaited<ReturnType<typeof findSnapshot>>;

/** The snapshot fields of a range and of its systems, oldest first. */
export async function snapshotsOf(db: Db, range: RangeRow) {
  const rows = await snapshotsIn(db, range.id)
    .select((query) => [
      query
        .selectFrom('organisations')
        .select('fullSnapshotLimit')
        .where('id', '=', range.organisationId)
        .as('limit'),
      sql<string[]>`array(select system_id from capture_disks where capture_id = captures.id)`.as('members'),
    ])
    .orderBy('createdAt')
    .execute();
  const original = rows.find(({ id }) => id === ORIGINAL);

  function ofSystem(system: SystemRow) {
    if (system.adminBox) return { Snapshots: [] };
    const first: Snapshot = original?.members.includes(system.id)
      ? { ...presentSnapshot(original), Bytes: 0 }
      : {
          SnapId: ORIGINAL,
          CustomerName: 'Original',
          CreateDate: system.createdAt.getTime(),
          Pending: false,
          Bytes: 0,
        };
    return {
      Snapshots: [first, ...rows.filter(({ systemId }) => systemId === system.id).map(presentSnapshot)],
      OriginalSnap: first.Pending || first.Failure ? ('needed' as const) : undefined,
    };
  }

  return {
    ofRange: {
      Snapshots: rows.filter(({ systemId }) => !systemId).map(presentSnapshot),
      FullLabSnapLimit: original?.limit ?? 0,
    },
    ofSystem,
  };
}
