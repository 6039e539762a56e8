import { sql } from 'kysely';
import type { Store } from '../../../engine/store.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import { announceRange, handedOver } from '../model/intent.ts';
import { storageProblem } from '../saved-disks/storage.ts';
import type { RangeServices } from '../services.ts';
import { noteFailure } from './operations.ts';

/** The range's virtual machines that start from a snapshot of their own. */
export async function ownersOfSavedDisks(db: Db, rangeId: string) {
  const rows = await db
    .selectFrom('systems')
    .innerJoin('captureDisks', (join) =>
      join.onRef('systemId', '=', 'systems.id').onRef('captureDisks.savedDiskId', '=', 'systems.savedDiskId'),
    )
    .select('systems.id')
    .where((row) => row.and({ rangeId, kind: 'vm', borrowed: false }))
    .execute();
  return rows.map(({ id }) => id);
}

export function diskRecords(needs: Pick<RangeServices, 'db' | 'changes'>) {
  const { db } = needs;
  return {
    recordPull: (diskId, bytes) =>
      db.transaction().execute(async (tx) => {
        const disk = await tx
          .selectFrom('savedDisks')
          .select('pulledBy')
          .where('id', '=', diskId)
          .executeTakeFirst();
        const problem = disk?.pulledBy ? await storageProblem(tx, disk.pulledBy, bytes) : undefined;
        if (problem) return problem;
        await updateRow(tx, 'savedDisks', diskId, { bytes, pullReference: null });
        return undefined;
      }),

    async undoResize({ id, name, rangeId, revision, operationId, on }, cause, { diskUnchanged }) {
      const undone = await db.transaction().execute(async (tx) => {
        const system = await tx
          .selectFrom('systems')
          .select(['type', 'diskGb', 'sizeBefore'])
          .where((row) => row.and({ id, revision, deleted: false }))
          .where(sql<boolean>`(select deletion is null from ranges where id = range_id)`)
          .forNoKeyUpdate()
          .executeTakeFirst();
        if (!system?.sizeBefore) return false;
        const size = { ...system.sizeBefore, ...(!diskUnchanged && { diskGb: system.diskGb }) };
        if (size.type === system.type && size.diskGb === system.diskGb) return false;

        await updateRow(tx, 'systems', id, {
          ...size,
          sizeBefore: null,
          ...handedOver(operationId),
          state: on ? 'starting' : 'stopping',
        });
        const failure = `${name}: It could not be resized, and keeps its former size. ${cause}`;
        await noteFailure(tx, operationId, failure);
        return true;
      });
      announceRange(needs, rangeId);
      return undone;
    },
  } satisfies Partial<Store>;
}
