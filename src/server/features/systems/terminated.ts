import { sql } from 'kysely';
import { ORIGINAL } from '../../../contract/snapshots/entities.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';

/** Gives those of the systems that are terminated a new disk, as their launch left it. Flags are planted again. */
export async function renewTerminatedDisks(tx: Tx, systems: Pick<SystemRow, 'id' | 'state'>[]) {
  const ids = systems.filter(({ state }) => state === 'terminated').map(({ id }) => id);
  if (ids.length === 0) return;
  await tx
    .updateTable('systems')
    .set({
      diskGeneration: sql`disk_generation + 1`,
      savedDiskId: sql`coalesce((
        select capture_disks.saved_disk_id from snapshots
        join captures on captures.id = snapshots.capture_id and status = 'ready'
        join capture_disks on capture_disks.capture_id = captures.id and capture_disks.system_id = systems.id
        where snapshots.range_id = systems.range_id and snapshots.id = ${ORIGINAL}
      ), source_disk_id)`,
    })
    .where('id', '=', anyOf(ids))
    .execute();
}
